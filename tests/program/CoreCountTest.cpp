#include "model/core/Parallel.h"
#include "support/Fixtures.h"
#include "support/Programs.h"
#include "support/Suite.h"

#include <sched.h>

#include <random>

namespace tensorscope::testing {

class CoreCountTest : public QObject {
    Q_OBJECT

private slots:
    void oneCoreGivesTheSameBytesAsAll()
    {
        if (coreCount() < 2)
            QSKIP("there is only one core");
        const Scratch scratch;
        std::mt19937 random(3);
        QByteArray bytes(qsizetype(1200) * 500, 0);
        std::ranges::generate(bytes, [&] { return char(random()); });
        const QStringList matrix{scratch.write("matrix.bin", bytes), "matrix", "--dtype=int8",
                                 "--shape=1200,500"};
        const auto resultOf = [&](const QStringList& words) {
            const QString path = scratch.path("out.npy");
            return succeeds(words + matrix + QStringList{"-o", path}) ? contentsOf(path) : QByteArray();
        };
        const QString program = QCoreApplication::applicationDirPath() + "/../tensorscope";
        const QStringList oneCore{"taskset", "-c", QString::number(::sched_getcpu())};
        for (const QStringList& words :
             {QStringList{program, "spectrum", "--top=20"}, {program, "project", "--method=umap"}}) {
            const QByteArray withAll = resultOf(words);
            QVERIFY(!withAll.isEmpty());
            QCOMPARE(resultOf(oneCore + words), withAll);
        }
    }
};

TENSORSCOPE_SUITE(CoreCountTest);

} // namespace tensorscope::testing

#include "CoreCountTest.moc"
