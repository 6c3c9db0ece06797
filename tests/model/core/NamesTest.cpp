#include "model/core/Names.h"

#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class NamesTest : public QObject {
    Q_OBJECT

private slots:
    void numbersInNamesSortByValue()
    {
        QStringList names{"layer10", "layer2.bias", "layer02", "layer2", "head", "layer"};
        std::ranges::sort(names, NaturalOrder());
        QCOMPARE(names, QStringList({"head", "layer", "layer02", "layer2", "layer2.bias", "layer10"}));
    }

    void aNameMatchesItselfWhateverItHolds()
    {
        QVERIFY(matchesPattern("loss[0]*", "loss[0]*"));
        QVERIFY(matchesPattern("train/a/loss", "train/*"));
        QVERIFY(matchesPattern("run7", "run?"));
        QVERIFY(!matchesPattern("train/loss", "loss"));
    }

    void aFilterNeedsEveryWord()
    {
        QVERIFY(matchesFilter("Encoder/conv1/kernel", "kernel encoder"));
        QVERIFY(!matchesFilter("Encoder/conv1/kernel", "kernel decoder"));
    }

    void anUnknownNameSuggestsTheNearestFirst()
    {
        const auto lookUp = [] { requireMatches("tag", {"lsos"}, {"accuracy", "loss", "learning_rate"}); };
        VERIFY_CONTAINS(errorOf(lookUp), "nearest: \"loss\"");
    }
};

TENSORSCOPE_SUITE(NamesTest);

} // namespace tensorscope::testing

#include "NamesTest.moc"
