#include "model/compare/CellMeasuring.h"

#include "model/compare/AdamUpdate.h"
#include "model/compare/LargestSingularValue.h"
#include "model/compare/Measuring.h"
#include "model/compare/Moments.h"
#include "model/core/Parallel.h"
#include "model/tensor/Sources.h"

namespace tensorscope {
namespace {

constexpr double explodingGrowth = 10;
constexpr double resetCosine = 0.1;
/// In a smaller tensor, an ordinary update can turn the whole direction.
constexpr std::int64_t smallestReset = 16;

using Cells = std::vector<DriftCell>;

float rootOf(long double square)
{
    return float(std::min<long double>(std::sqrt(square), std::numeric_limits<float>::max()));
}

DriftCell::Kind kindOf(const Difference& difference, Role role, int rank)
{
    using enum DriftCell::Kind;
    if (difference.newNonfinite > 0 || (difference.nonfiniteB > 0 && difference.finite == 0))
        return Nonfinite;
    if (difference.changed == 0)
        return Frozen;
    // An optimizer's moments and a batch's activations turn and swell as a matter of course.
    if (role != Role::Trainable)
        return Moved;
    // Biases and LoRA's second matrices start at zero. On their way to an ordinary size they grow manyfold,
    // and keep nothing of the direction of their first steps. Sizes are root mean squares.
    const double ordinary = rank < 2 ? 1 : 0.1;
    const double growth = difference.growth().value_or(1);
    const long double size = std::sqrt(difference.bb / difference.finite);
    if (growth >= 2 && size < ordinary && size / growth < ordinary / 10)
        return Moved;
    if (growth >= explodingGrowth)
        return Exploded;
    const bool lostDirection = difference.aa > 0 && difference.cosine().value_or(0) < resetCosine;
    return lostDirection && difference.count >= smallestReset ? Reset : Moved;
}

void measureChanges(const CellSources& sources, const QHash<QString, const Tensor*>& before,
                    MeasuredCells& batch, const Task& task)
{
    std::vector<TensorPair> operands;
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < batch.positions.size(); ++place) {
        const TensorEntry& entry = sources.catalog->tensors[batch.positions[place]];
        const Tensor* old = before.value(entry.name);
        if (old && old->shape() != entry.tensor.shape()) {
            batch.cells[place][0].kind = DriftCell::Kind::Reshaped;
        } else if (old) {
            operands.push_back({*old, entry.tensor});
            places.push_back(place);
        }
    }
    measureAll(operands, {}, task, [&](std::size_t index, const Result<Difference>& result) {
        if (!result)
            return batch.problems.push_back(result.error());
        const TensorEntry& entry = sources.catalog->tensors[batch.positions[places[index]]];
        DriftCell& cell = batch.cells[places[index]][0];
        cell = {.kind = kindOf(*result, roleIn(sources.kind, entry.role), entry.tensor.rank()),
                .size = rootOf(result->aa > 0 ? result->aa : result->dd),
                .nonfiniteBefore = result->nonfiniteA,
                .nonfiniteAfter = result->nonfiniteB};
        if (result->finite > 0 || result->count == 0)
            cell.value = result->relativeL2();
    });
}

/// With no value yet.
DriftCell cellOf(const Moments& moments)
{
    using enum DriftCell::Kind;
    return {.kind = moments.finite < moments.count ? Nonfinite
                  : moments.zeros == moments.count ? Zero
                                                   : Moved,
            .size = rootOf(moments.finite),
            .nonfiniteAfter = moments.count - moments.finite};
}

Cells plainCells(const Tensor& tensor, const Task& task)
{
    const Moments moments = momentsOf(tensor, task);
    Cells cells(5, cellOf(moments));
    if (moments.finite > 0) {
        cells[0].value = double(std::sqrt(moments.squares()));
        cells[1].value = double(std::sqrt(moments.squares() / moments.finite));
        cells[2].value = double(moments.maxAbs);
        cells[3].value = double(moments.zeros) / double(moments.finite);
        cells[4].value = moments.kurtosis();
    }
    return cells;
}

/// `keepsLastAxis` is for a tensor whose outputs or features come last.
DriftCell stableRankCell(const Tensor& tensor, bool keepsLastAxis, const Task& task)
{
    if (tensor.rank() < 2 || isComplex(tensor.dtype()))
        return {};
    const Moments moments = momentsOf(tensor, task);
    DriftCell cell = cellOf(moments);
    if (cell.kind != DriftCell::Kind::Moved)
        return cell;
    const std::int64_t rows = keepsLastAxis ? tensor.size() / tensor.shape().back() : tensor.shape().front();
    const long double largest =
        largestSingularValue(reshaped(tensor, {rows, tensor.size() / rows}), double(moments.maxAbs), task);
    cell.value = std::max(1.0, double(moments.squares() / largest / largest));
    return cell;
}

DriftCell updateCell(const TensorEntry& weight, const AdamState& state, const Task& task)
{
    const std::optional<Tensor> update = state.updateOf(weight);
    if (!update)
        return {};
    const Moments own = momentsOf(weight.tensor, task);
    const Moments step = momentsOf(*update, task);
    DriftCell cell = cellOf(step.finite < own.finite || own.finite == own.count ? step : own);
    cell.size = rootOf(own.squares() > 0 ? own.squares() : step.squares());
    if (own.squares() > 0 && step.finite > 0)
        cell.value = double(std::sqrt(step.squares() / own.squares()));
    return cell;
}

void measureEach(const CellSources& sources, const std::optional<AdamState>& adam, MeasuredCells& batch,
                 const Task& task)
{
    const auto cellsOf = [&](const TensorEntry& entry) -> Cells {
        if (adam)
            return {updateCell(entry, *adam, task)};
        if (sources.measure != DriftMeasure::StableRank)
            return plainCells(entry.tensor, task);
        const bool isOfTokens = sources.kind == Part::Kind::Array && entry.tensor.rank() == 3;
        return {stableRankCell(entry.tensor,
                               isOfTokens || sources.catalog->axisOrder == AxisOrder::ChannelsLast, task)};
    };
    std::vector<Result<void>> results(batch.positions.size());
    parallelFor(std::ssize(results), task, [&](std::int64_t place) {
        const TensorEntry& entry = sources.catalog->tensors[batch.positions[place]];
        if (entry.tensor.isNumeric() && entry.tensor.size() > 0)
            results[place] = attempt([&] { batch.cells[place] = cellsOf(entry); });
        if (!results[place] && results[place].error().kind() == Error::Kind::Changed)
            throw Error(results[place].error());
    });
    for (const Result<void>& result : results) {
        if (!result)
            batch.problems.push_back(result.error());
    }
}

} // namespace

std::vector<DriftMeasure> measuresOfPass(DriftMeasure measure)
{
    using enum DriftMeasure;
    const std::vector plain{Norm, Rms, MaxAbs, Zeros, Kurtosis};
    return std::ranges::count(plain, measure) > 0 ? plain : std::vector{measure};
}

Role roleIn(Part::Kind kind, Role role)
{
    return kind == Part::Kind::Array ? Role::Other : role;
}

void measureCells(const CellSources& sources, std::span<const std::size_t> positions, const Task& task,
                  const std::function<void(const MeasuredCells&)>& measured)
{
    QHash<QString, const Tensor*> before;
    std::optional<AdamState> adam;
    if (sources.measure == DriftMeasure::Change) {
        for (const TensorEntry& entry : sources.others.front()->tensors)
            before.insert(entry.name, &entry.tensor);
    } else if (sources.measure == DriftMeasure::AdamUpdate) {
        std::vector<CatalogPointer> all = sources.others;
        all.push_back(sources.catalog);
        adam.emplace(*sources.catalog, std::move(all));
    }

    // A stable rank takes dozens of passes, and holds its matrix meanwhile.
    const std::int64_t batchValues = sources.measure == DriftMeasure::StableRank ? 1 << 24 : 1 << 28;
    const Cells missing(measuresOfPass(sources.measure).size());
    while (!positions.empty()) {
        std::size_t count = 0;
        for (std::int64_t values = 0; count < positions.size() && values < batchValues; ++count)
            values += sources.catalog->tensors[positions[count]].tensor.size();
        MeasuredCells batch{positions.first(count), std::vector(count, missing)};
        if (sources.measure == DriftMeasure::Change)
            measureChanges(sources, before, batch, task);
        else
            measureEach(sources, adam, batch, task);
        if (adam && adam->hasUnmatched()) {
            batch.problems.emplace_back(
                Text::tr("some weights have no update, as order and shapes do not settle "
                         "whose moments are whose; give the optimizer named_parameters()"));
        }
        measured(batch);
        positions = positions.subspan(count);
    }
}

} // namespace tensorscope
