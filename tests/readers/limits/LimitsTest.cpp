#include "model/core/Limits.h"

#include "Excesses.h"
#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class LimitsTest : public QObject {
    Q_OBJECT

    static void readFirstValue(const Tensor& tensor)
    {
        if (tensor.size() > 0)
            tensor.textAt(Shape(tensor.rank(), 0));
    }

    /// What a user is told on opening the file, and on looking at the first thing in it.
    static QString complaintsAbout(const QString& path)
    {
        const SourcePointer source = opened(path);
        if (source->failure)
            return source->failure->message();
        std::vector<Error> problems = source->problems;
        const Result<void> looked = attempt([&] {
            const Run& run = *source->runs.at(0);
            for (const auto& [tag, series] : run.logged)
                readFirstValue(series->load(0).at(0));
            for (const Part& part : run.parts) {
                const CatalogPointer catalog = part.checkpoints.front().catalog();
                problems.insert(problems.end(), catalog->problems.begin(), catalog->problems.end());
                if (!catalog->tensors.empty())
                    readFirstValue(catalog->tensors.front().tensor);
            }
        });
        if (!looked)
            problems.push_back(looked.error());
        return messagesOf(problems);
    }

private slots:
    void anExcessIsRefusedByName_data()
    {
        QTest::addColumn<Excess>("excess");
        for (const Excess& excess : excesses())
            QTest::newRow(qPrintable(excess.fileName)) << excess;
    }

    void anExcessIsRefusedByName()
    {
        QFETCH(Excess, excess);
        const Scratch scratch;
        const QString complaints = complaintsAbout(excess.write(scratch));
        VERIFY_CONTAINS(complaints, excess.refusal);
        VERIFY_CONTAINS(complaints, excess.fileName.section('.', 0, 0).section('-', 0, 0));
    }

    void manyNumbersAreNotManyParts()
    {
        using namespace events;
        constexpr std::int64_t count = limits::expandedValues + 1000;
        const QByteArray unpackedIntegers = integerField(7, 3).repeated(count - 1) + integerField(7, 9);
        const Scratch scratch;
        const QString path = scratch.write(
            "a.tfevents",
            fileHeader() + summary("w", 0, field(8, tensorMessage(3, {count}, unpackedIntegers))));
        const Tensor tensor = opened(path)->runs.at(0)->logged.at("w")->load(0).at(0);
        QCOMPARE(tensor.textAt({count - 1}), "9");
    }

    void bracketsInTheStringsOfATextGraphAreNotParts()
    {
        constexpr std::int64_t count = limits::expandedValues + 1000;
        const QByteArray tensor =
            "dtype: DT_UINT8 tensor_shape { dim { size: " + QByteArray::number(qint64(count) + 1)
            + R"( } } tensor_content: "\")" + QByteArray(count, '<') + '"';
        const Scratch scratch;
        const QString path = scratch.write(
            "a.pbtxt", "node { name: 'w' op: 'Const' # it's \"long\n attr { key: 'value' value { tensor { "
                           + tensor + " } } } }");
        const CatalogPointer catalog = opened(path)->runs.at(0)->parts.at(0).checkpoints.front().catalog();
        QCOMPARE(catalog->tensors.at(0).tensor.textAt({count}), "60");
    }
};

TENSORSCOPE_SUITE(LimitsTest);

} // namespace tensorscope::testing

#include "LimitsTest.moc"
