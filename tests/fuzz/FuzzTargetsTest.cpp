#include "fuzz/Targets.h"
#include "support/Suite.h"

#include <QDir>

namespace tensorscope::testing {

/// A target that turns its own seeds away would fuzz nothing but its first check.
class FuzzTargetsTest : public QObject {
    Q_OBJECT

private slots:
    void mostSeedsAreReadable_data()
    {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < fuzzTargets().size(); ++index)
            QTest::newRow(qPrintable(fuzzTargets()[index].name)) << index;
    }

    void mostSeedsAreReadable()
    {
        QFETCH(std::size_t, index);
        const FuzzTarget& target = fuzzTargets()[index];
        const Scratch scratch;
        const QByteArrayList seeds = target.seeds();
        const auto readable = std::ranges::count_if(
            seeds, [&](const QByteArray& seed) { return target.run(seed, scratch) > 0; });
        QVERIFY2(2 * readable > seeds.size(),
                 qPrintable(QString("%1 of %2").arg(readable).arg(seeds.size())));
    }

    void pastFindingsStayMended()
    {
        const Scratch scratch;
        int replayed = 0;
        for (const FuzzTarget& target : fuzzTargets()) {
            const QDir findings(fixture("../fuzz/findings/" + target.name));
            for (const QFileInfo& input : findings.entryInfoList(QDir::Files)) {
                QVERIFY_THROWS_NO_EXCEPTION(target.run(contentsOf(input.filePath()), scratch));
                ++replayed;
            }
        }
        QVERIFY(replayed > 0);
    }
};

TENSORSCOPE_SUITE(FuzzTargetsTest);

} // namespace tensorscope::testing

#include "FuzzTargetsTest.moc"
