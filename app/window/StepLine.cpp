#include "app/window/StepLine.h"

#include "model/compare/CompareSpec.h"
#include "model/compare/Moment.h"
#include "model/curves/CurveSpec.h"
#include "model/heatmap/ShownTensor.h"
#include "views/layers/LayersPage.h"

#include <cmath>

namespace tensorscope {
namespace {

std::optional<TensorAddress> savedAddressOf(const Snapshot& snapshot, const Workspace& workspace)
{
    switch (workspace.page) {
    case PageId::Tensor: {
        const std::optional<TensorChoice> choice = chosenTensor(snapshot, workspace);
        return choice ? std::optional(choice->address()) : std::nullopt;
    }
    case PageId::Layers:
        return layersPartOf(snapshot, workspace);
    case PageId::Density:
        return selectedPart(snapshot, workspace);
    case PageId::Compare:
        return resolveSides(snapshot, workspace).b.address;
    case PageId::Curves:
        break;
    }
    return std::nullopt;
}

StepLine lineOfCurve(const QString& tag, const Series& curve, const RunEntry& saver)
{
    StepLine line{saver.address, curve.unit(), curve.stepAt(0), curve.stepAt(curve.size() - 1)};
    if (countsAlike(curve, *saver.run))
        line.offset = numberingOffset(tag, curve, *saver.run);
    else if (line.unit == StepUnit::Epochs && line.first == 0)
        line.offset = 1;
    return line;
}

/// The page may hold charts of both units. The maximised one decides; else the epochs do, unless `cursor`
/// lies beyond them.
std::optional<StepLine> curveLineOf(const Snapshot& snapshot, const Workspace& workspace,
                                    std::optional<Step> cursor)
{
    const std::optional<TensorAddress> part = selectedPart(snapshot, workspace);
    if (!part)
        return std::nullopt;
    const RunEntry saver = snapshot.entry(part->runAddress());
    const QString maximised = workspace.spec<CurveSpec>().maximised;
    std::optional<StepLine> best;
    int bestRank = -1;
    for (const RunAddress& address : curveRunsOf(snapshot, workspace, saver.address)) {
        for (const auto& [tag, curve] : snapshot.entry(address).run->scalars) {
            int rank = 1;
            if (maximised.endsWith(tag) && maximised == Card::of(SeriesKind::Scalar, tag).id)
                rank = 3;
            else if (curve.unit() == StepUnit::Epochs)
                rank = cursor > curve.stepAt(curve.size() - 1) ? 0 : 2;
            if (rank > bestRank) {
                best = lineOfCurve(tag, curve, saver);
                bestRank = rank;
            }
        }
    }
    return best;
}

/// From a log that has curves of both units; failing that, the two lines are taken to end together.
double epochLengthOf(const Snapshot& snapshot, const Workspace& workspace, const StepLine& epochs,
                     const StepLine& iterations)
{
    for (const RunAddress& address : curveRunsOf(snapshot, workspace, epochs.run)) {
        if (const std::optional<double> length = iterationsPerEpoch(*snapshot.entry(address).run))
            return *length;
    }
    return double(iterations.last) / (double(epochs.last) + double(epochs.offset));
}

} // namespace

std::optional<StepLine> savedLineOf(const Snapshot& snapshot, const Workspace& workspace)
{
    const std::optional<TensorAddress> address = savedAddressOf(snapshot, workspace);
    const RunPointer run = address ? snapshot.findRun(address->runAddress()) : nullptr;
    if (!run)
        return std::nullopt;
    const bool isWholeRun = address->part.isEmpty() && address->name.isEmpty();
    const Part* part = isWholeRun ? run->mainPart() : run->findPart(address->part);
    if (!part || !part->checkpoints.back().step)
        return std::nullopt;
    const Checkpoint& last = part->checkpoints.back();
    return StepLine{address->runAddress(), last.unit, *part->checkpoints.front().step, *last.step};
}

void keepingMoment(Workspace& workspace, const Snapshot& snapshot, const std::function<void()>& turn)
{
    if (!workspace.cursor)
        return turn();
    const bool wasOnCurves = workspace.page == PageId::Curves;
    const std::optional<StepLine> from =
        wasOnCurves ? curveLineOf(snapshot, workspace, workspace.cursor) : savedLineOf(snapshot, workspace);
    turn();
    const bool isOnCurves = workspace.page == PageId::Curves;
    if (!from || (wasOnCurves && isOnCurves))
        return;
    const std::optional<StepLine> to =
        isOnCurves ? curveLineOf(snapshot, workspace, std::nullopt) : savedLineOf(snapshot, workspace);
    if (!to || to->run != from->run)
        return;

    const bool countsAlike = countAlike(from->unit, from->last, to->unit, to->last);
    if (countsAlike && from->offset == to->offset)
        return;
    double done = double(*workspace.cursor) + double(from->offset);
    if (!countsAlike && from->unit == StepUnit::Epochs)
        done = std::round(done * epochLengthOf(snapshot, workspace, *from, *to));
    else if (!countsAlike)
        done = std::ceil(done / epochLengthOf(snapshot, workspace, *to, *from));
    // A line that ends at 0 gives no number.
    constexpr double largestExact = 0x1p53;
    if (std::abs(done) < largestExact)
        workspace.cursor = std::max<Step>(0, Step(done) - to->offset);
}

} // namespace tensorscope
