#include "model/catalog/SlotMatching.h"

#include "model/catalog/OptimizerSlots.h"
#include "model/tensor/Sources.h"
#include "support/Suite.h"

#include <numeric>
#include <random>

namespace tensorscope::testing {
namespace {

using Groups = std::vector<std::vector<int>>;

/// Weight `i` is called `wi` and has `sizes[i]` values. The groups list weights. Gives the weight that each
/// slot is said to belong to, or -1.
std::vector<int> matchedWeights(const std::vector<int>& sizes, const Groups& groups, bool isOrdered = true)
{
    Catalog catalog;
    const auto vector = [](int size) { return memoryTensor({size}, std::vector<float>(size)); };
    for (const int size : sizes)
        catalog.tensors.push_back({"model/w" + QString::number(catalog.tensors.size()), vector(size)});
    std::vector<std::size_t> order(sizes.size());
    std::iota(order.begin(), order.end(), 0);

    int number = 0;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        QStringList numbers;
        for (const int weight : groups[group]) {
            numbers << QString::number(number++);
            catalog.tensors.push_back(
                {"opt/state/" + numbers.back() + "/exp_avg", vector(sizes[weight]), Role::Optimizer});
        }
        catalog.metadata[QString("opt/param_groups/%1/params").arg(group)] =
            QString('[' + numbers.join(", ") + ']');
    }
    nameNumberedSlots(catalog, catalog, isOrdered ? std::optional(order) : std::nullopt);
    std::vector<int> matched;
    for (const TensorEntry& entry : std::span(catalog.tensors).subspan(sizes.size()))
        matched.push_back(entry.label.isEmpty() ? -1 : slotNameOf(entry.label)->parameter.sliced(1).toInt());
    return matched;
}

} // namespace

class SlotMatchingTest : public QObject {
    Q_OBJECT

private slots:
    void orderSettlesWhatShapesLeaveOpen()
    {
        QCOMPARE(matchedWeights({4, 4, 2, 4}, {{0, 1, 2, 3}}), std::vector({0, 1, 2, 3}));
        QCOMPARE(matchedWeights({4, 4, 2, 4}, {{0, 1, 2, 3}}, false), std::vector({-1, -1, 2, -1}));
        QCOMPARE(matchedWeights({4, 2, 4, 2}, {{0, 2}, {1, 3}}), std::vector({0, 2, 1, 3}));
    }

    void oneOfSeveralEqualBlocksKeepsItsNumbers()
    {
        QCOMPARE(matchedWeights({9, 4, 4, 4, 7}, {{0, 1, 3, 4}, {2}}), std::vector({0, -1, -1, 4, -1}));
        QCOMPARE(matchedWeights({4, 4, 4, 7}, {{2, 3}}), std::vector({-1, 3}));
    }

    void aGroupOutOfOrderGoesOnlyByLoneShapes()
    {
        QCOMPARE(matchedWeights({4, 4, 7}, {{2, 0, 1}}), std::vector({2, -1, -1}));
    }

    void noSlotIsEverGivenToAnotherWeight()
    {
        std::mt19937 random(1);
        int named = 0;
        for (int round = 0; round < 500; ++round) {
            std::vector<int> sizes(1 + random() % 9);
            Groups groups(3);
            for (int weight = 0; weight < std::ssize(sizes); ++weight) {
                sizes[weight] = int(1 + random() % 4);
                // The fourth choice is a frozen weight.
                if (const std::size_t group = random() % 4; group < groups.size())
                    groups[group].push_back(weight);
            }
            const std::vector<int> matched = matchedWeights(sizes, groups);
            auto slot = matched.begin();
            for (const std::vector<int>& group : groups) {
                for (const int weight : group) {
                    named += int(*slot >= 0);
                    QVERIFY(*slot == weight || *slot == -1);
                    ++slot;
                }
            }
        }
        QVERIFY(named > 500);
    }

    void onlyWholeSlotNamesAreTakenApart()
    {
        for (const char* name : {"", "state/", "state/0", "a/state/0", "state//x", "estate/0/x", "/state/"})
            QVERIFY2(!slotNameOf(name), name);
        QCOMPARE(slotNameOf("state/opt/state/a/b.c/sum")->parameter, "a/b.c");
    }
};

TENSORSCOPE_SUITE(SlotMatchingTest);

} // namespace tensorscope::testing

#include "SlotMatchingTest.moc"
