#include "Excesses.h"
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
};

TENSORSCOPE_SUITE(LimitsTest);

} // namespace tensorscope::testing

#include "LimitsTest.moc"
