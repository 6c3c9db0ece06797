#include "MadeRuns.h"
#include "model/compare/ScopeTree.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <numeric>

namespace tensorscope::testing {
namespace {

SideContents sideNamed(const QStringList& names)
{
    SideContents side;
    for (const QString& name : names)
        side.tensors.push_back({.name = name, .tensor = vectorOf({1})});
    return side;
}

SideContents sideHolding(const std::vector<std::pair<QString, Tensor>>& tensors)
{
    SideContents side;
    for (const auto& [name, tensor] : tensors)
        side.tensors.push_back({.name = name, .tensor = tensor});
    return side;
}

/// "a=b" for each match, with nothing on the side that lacks it.
QStringList pairedNames(const QStringList& a, const QStringList& b, const PairingRules& rules = {})
{
    QStringList names;
    for (const Match& match : pairTensors(sideNamed(a), sideNamed(b), rules).matches)
        names << (match.a ? a[qsizetype(*match.a)] : "") + '=' + (match.b ? b[qsizetype(*match.b)] : "");
    return names;
}

Comparison measured(const SideContents& a, const SideContents& b, const CompareRules& rules = {})
{
    Comparison comparison = planComparison(a, b, rules);
    measureComparison(comparison, rules.tolerance);
    return comparison;
}

Tensor countingTensor(const Shape& shape)
{
    std::vector<float> values(elementCount(shape));
    std::iota(values.begin(), values.end(), 0.0F);
    return memoryTensor(shape, values);
}

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void pairingStopsWhenAsked()
    {
        std::stop_source stop;
        stop.request_stop();
        const SideContents side = sideNamed({"w"});
        QVERIFY_THROWS_EXCEPTION(Error, planComparison(side, side, {}, Task(stop.get_token())));
    }

    void aProblemOfBothSidesIsListedOnce()
    {
        SideContents a = sideNamed({"w"});
        SideContents b = a;
        a.problems = {Error("cut off", "shared.bin")};
        b.problems = {Error("cut off", "b.bin"), Error("cut off", "shared.bin"), Error("cut off", "b.bin")};
        const std::vector<Error> expected{Error("cut off", "shared.bin"), Error("cut off", "b.bin")};
        QVERIFY(planComparison(a, b, {}).problems == expected);
    }

    void wrappersAreIgnored()
    {
        QCOMPARE(pairedNames({"module.fc.w", "state_dict/_orig_mod.fc.b", "v:0"}, {"v", "fc.b", "fc.w"}),
                 QStringList({"module.fc.w=fc.w", "state_dict/_orig_mod.fc.b=fc.b", "v:0=v"}));
        QCOMPARE(pairedNames({"submodule.w"}, {"subw"}), QStringList({"submodule.w=", "=subw"}));
    }

    void anExactNameWinsAndAnAmbiguousOnePairsNothing()
    {
        QCOMPARE(pairedNames({"module.w", "w"}, {"w"}), QStringList({"module.w=", "w=w"}));
        QCOMPARE(pairedNames({"module.w", "_orig_mod.w"}, {"w"}),
                 QStringList({"module.w=", "_orig_mod.w=", "=w"}));
    }

    void renameRulesApplyToEitherSide()
    {
        QCOMPARE(pairedNames({"enc.w"}, {"body.w"}, {{"enc=body"}}), QStringList{"enc.w=body.w"});
        QCOMPARE(pairedNames({"enc.w"}, {"body.w"}, {{"body=enc"}}), QStringList{"enc.w=body.w"});
        const Comparison unused = planComparison(sideNamed({"w"}), sideNamed({"w"}), {{{"x=y"}}});
        VERIFY_CONTAINS(unused.notices.join(' '), "\"x=y\" fits no name");
        VERIFY_CONTAINS(errorOf([] { pairedNames({"w"}, {"w"}, {{"w"}}); }), "OLD=NEW");
    }

    void aPortPairsKerasNamesWithPyTorchs()
    {
        QCOMPARE(pairedNames({"model_weights/fc/fc/kernel:0", "bn/sequential/bn/gamma"},
                             {"bn.weight", "fc.weight"}, {.transposes = true}),
                 QStringList({"model_weights/fc/fc/kernel:0=fc.weight", "bn/sequential/bn/gamma=bn.weight"}));
    }

    void aPortsKernelsAreTurnedInBothDirections()
    {
        const Tensor dense = countingTensor({4, 4});
        const Tensor conv = countingTensor({3, 3, 3, 3});
        const Tensor depthwise = countingTensor({3, 3, 4, 2});
        const SideContents keras = sideHolding({{"fc/kernel", dense},
                                                {"conv/kernel", conv},
                                                {"dw/kernel", depthwise},
                                                {"embed/embeddings", dense}});
        const SideContents torch =
            sideHolding({{"fc.weight", transposed(dense, {1, 0})},
                         {"conv.weight", transposed(conv, {3, 2, 0, 1})},
                         {"dw.weight", reshaped(transposed(depthwise, {2, 3, 0, 1}), {8, 1, 3, 3})},
                         {"embed.weight", dense}});
        QCOMPARE(countSummary(measured(keras, torch, {{.transposes = true}})), "4 same");
        QCOMPARE(countSummary(measured(torch, keras, {{.transposes = true}})), "4 same");
    }

    void theRestoreSummaryNamesWhatWouldGoWrong()
    {
        const Comparison comparison = measured(
            sideHolding({{"b", vectorOf({1})}, {"w", countingTensor({5, 6})}, {"aux", vectorOf({1})}}),
            sideHolding({{"b", vectorOf({2})}, {"w", countingTensor({5, 5})}, {"new", vectorOf({1})}}));
        QCOMPARE(restoreSummary(comparison),
                 "Restoring A into B would load 1, skip 1 (aux), leave 1 unset (new) and fail on 1 "
                 "(w is [5, 6] against [5, 5]).");
    }

    void newNansRankAboveTheLargestChange()
    {
        const Tensor ones = vectorOf({1, 1});
        const Comparison comparison =
            measured(sideHolding({{"same", ones}, {"small", ones}, {"large", ones}, {"nan", ones}}),
                     sideHolding({{"same", ones},
                                  {"small", vectorOf({1, 2})},
                                  {"large", vectorOf({9, 9})},
                                  {"nan", vectorOf({1, std::nanf("")})}}));
        QStringList names;
        for (const ComparedPair* pair : rankedPairs(comparison))
            names << pair->name;
        QCOMPARE(names, QStringList({"nan", "large", "small", "same"}));
    }

    void hiddenOptimizerStateIsCounted()
    {
        SideContents side = sideNamed({"w", "w/Adam"});
        side.tensors[1].role = Role::Optimizer;
        const Comparison comparison = planComparison(side, side, {.hidesOptimizer = true});
        QCOMPARE(comparison.pairs.size(), 1U);
        VERIFY_CONTAINS(comparison.notices.join(' '), "left out: 1");
    }

    void aScopeMeasuresItsTensorsEndToEnd()
    {
        const Comparison comparison = measured(
            sideHolding(
                {{"net.fc.w", vectorOf({3})}, {"net.fc.b", vectorOf({4})}, {"head.w", vectorOf({1})}}),
            sideHolding(
                {{"net.fc.w", vectorOf({4})}, {"net.fc.b", vectorOf({4})}, {"head.w", vectorOf({1})}}));
        const std::vector<ScopeRow> rows = scopeRows(comparison, true);
        QStringList labels;
        for (const ScopeRow& row : rows)
            labels << row.label;
        QCOMPARE(labels, QStringList({"", "net.fc", "w", "b", "head.w"}));
        QCOMPARE(rows[1].status, PairStatus::Changed);
        QCOMPARE(rows[1].difference->relativeL2(), std::optional(0.2));
        QCOMPARE(rows[0].tensors, 3);
    }

    void aSideIsTheSameUntilItsOwnFileChanges()
    {
        Run run = madeTraining();
        const Side side{{"made", "."}, 200};
        const SideIdentity before = identityOf(madeSnapshot(run), side);
        run.parts[0].checkpoints.push_back(madeCheckpoint(700, {}));
        QVERIFY(identityOf(madeSnapshot(run), side) == before);
        run.parts[0].checkpoints[1] = madeCheckpoint(200, {});
        QVERIFY(identityOf(madeSnapshot(run), side) != before);
    }
};

TENSORSCOPE_SUITE(ComparisonTest);

} // namespace tensorscope::testing

#include "ComparisonTest.moc"
