#include "model/diagram/Measures.h"

#include "model/catalog/LayerTable.h"
#include "model/compare/Suspects.h"

#include <cmath>

namespace tensorscope {
namespace {

std::optional<double> outputValues(const Outline& outline, int item)
{
    std::optional<double> total;
    for (const std::size_t op : outline.items()[item].ops) {
        if (const std::optional<Shape>& shape = outline.nodeOf(op).shape) {
            double count = 1;
            for (const std::int64_t size : *shape)
                count *= size < 0 ? 1 : double(size);
            total = total.value_or(0) + count;
        }
    }
    return total;
}

std::optional<double> relativeChange(const Outline& outline, int item, const WeightChanges& changes)
{
    std::optional<Difference> total;
    for (const std::size_t weight : outline.weightsOf(item)) {
        const auto found = changes.differences.constFind(outline.model().catalog->tensors[weight].name);
        if (found == changes.differences.cend())
            continue;
        if (total)
            total->merge(*found);
        else
            total = *found;
    }
    if (!total)
        return std::nullopt;
    if (total->newNonfinite > 0)
        return std::nan("");
    return total->relativeL2().value_or(total->changed > 0 ? HUGE_VAL : 0);
}

} // namespace

WeightChanges measureChanges(const GraphChoice& choice, const Task& task)
{
    const Side baseline = choice.baseline();
    if (!baseline.isSet())
        throw Error(choice.spec.color == GraphColor::Change
                        ? Text::tr("there is no earlier checkpoint to measure the change from")
                        : Text::tr("there is no other checkpoint to measure the difference from"));
    const Comparison comparison =
        compareSides(choice.snapshot, {baseline, choice.shown},
                     {.pairing = choice.pairing, .hidesOptimizer = true}, false, task);
    WeightChanges changes{.baselineTitle = comparison.titleA};
    for (const ComparedPair& pair : comparison.pairs) {
        if (!pair.b || !pair.b->isWeight())
            continue;
        if (pair.hasMeasures())
            changes.differences.insert(pair.b->address.name, *pair.difference);
        else
            ++changes.unmeasured;
    }
    return changes;
}

QString unmeasuredText(const WeightChanges& changes)
{
    return Text::tr("Weights that have no partner of their shape, or cannot be read, are left out: %1")
        .arg(changes.unmeasured);
}

std::int64_t parameterCount(const Outline& outline, int item)
{
    return countParameters(*outline.model().catalog, outline.weightsOf(item)).total();
}

std::optional<double> measureOf(const Outline& outline, int item, GraphColor color,
                                const WeightChanges* changes)
{
    if (color == GraphColor::Activations)
        return outputValues(outline, item);
    if (color == GraphColor::Parameters) {
        const std::int64_t count = parameterCount(outline, item);
        return count > 0 ? std::optional(double(count)) : std::nullopt;
    }
    return changes ? relativeChange(outline, item, *changes) : std::nullopt;
}

} // namespace tensorscope
