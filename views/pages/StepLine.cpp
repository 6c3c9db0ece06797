#include "views/pages/StepLine.h"

#include "model/compare/CompareSpec.h"
#include "model/compare/Moment.h"
#include "model/curves/CurveSpec.h"
#include "model/heatmap/ShownTensor.h"
#include "views/pages/layers/LayersPage.h"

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

StepLine lineOfCurve(const QString& tag, const Series& curve, const TensorAddress& part, const Run& saver)
{
    StepLine line{part, curve.unit(), curve.stepAt(0), curve.stepAt(curve.size() - 1)};
    if (countsAlike(curve, saver))
        line.offset = numberingOffset(tag, curve, saver);
    else if (line.unit == StepUnit::Epochs && line.first == 0)
        line.offset = 1;
    return line;
}

/// The Curves page may hold charts of both units. The strongest claim says which the cursor counts.
enum class Claim { EpochsBehindCursor, Iterations, Epochs, Maximised };

Claim claimOf(const Series& curve, std::optional<Step> cursor)
{
    if (curve.unit() != StepUnit::Epochs)
        return Claim::Iterations;
    return cursor && *cursor > curve.stepAt(curve.size() - 1) ? Claim::EpochsBehindCursor : Claim::Epochs;
}

std::optional<StepLine> curveLineOf(const Snapshot& snapshot, const Workspace& workspace,
                                    std::optional<Step> cursor)
{
    const std::optional<TensorAddress> part = selectedPart(snapshot, workspace);
    if (!part)
        return std::nullopt;
    const RunPointer saver = snapshot.findRun(part->runAddress());
    const QString maximisedTag = workspace.spec<CurveSpec>().maximised.section(':', 1);
    std::optional<StepLine> best;
    std::optional<Claim> bestClaim;
    for (const RunAddress& address : curveRunsOf(snapshot, workspace, part->runAddress())) {
        for (const auto& [tag, curve] : snapshot.entry(address).run->scalars) {
            const Claim claim = tag == maximisedTag ? Claim::Maximised : claimOf(curve, cursor);
            if (!bestClaim || claim > *bestClaim) {
                best = lineOfCurve(tag, curve, *part, *saver);
                bestClaim = claim;
            }
        }
    }
    return best;
}

/// From a log that has curves of both units; failing that, the two lines are taken to end together.
double epochLengthOf(const Snapshot& snapshot, const Workspace& workspace, const StepLine& epochs,
                     const StepLine& iterations)
{
    for (const RunAddress& address : curveRunsOf(snapshot, workspace, epochs.part.runAddress())) {
        if (const std::optional<double> length = iterationsPerEpoch(*snapshot.entry(address).run))
            return *length;
    }
    return double(iterations.last) / (double(epochs.last) + double(epochs.offset));
}

/// Nothing if the epochs' length is not known, or the step is too large to be exact.
std::optional<Step> convertedStep(Step step, const StepLine& from, const StepLine& to, double epochLength)
{
    constexpr double largestExact = 0x1p53;
    if (!std::isfinite(epochLength) || epochLength <= 0)
        return std::nullopt;
    const double done = double(step) + double(from.offset);
    const double converted =
        from.unit == StepUnit::Epochs ? std::round(done * epochLength) : std::ceil(done / epochLength);
    if (std::abs(converted) >= largestExact)
        return std::nullopt;
    return std::max<Step>(0, Step(converted) - to.offset);
}

/// An epoch holds many iterations, so the one that the cursor came from is kept for the way back.
struct CursorOrigin {
    static constexpr auto key = "cursor";

    std::optional<Step> iteration;

    Fields fields() { return {windowOnly(field("iteration", iteration, {}, {}))}; }
};

void carryCursor(Workspace& workspace, const Snapshot& snapshot, const StepLine& from, const StepLine& to)
{
    const Step cursor = *workspace.cursor;
    if (countAlike(from.unit, from.last, to.unit, to.last)) {
        if (from.offset != to.offset)
            workspace.cursor = convertedStep(cursor, from, to, 1).value_or(cursor);
    } else if (to.unit == StepUnit::Epochs) {
        const double length = epochLengthOf(snapshot, workspace, to, from);
        workspace.cursor = convertedStep(cursor, from, to, length).value_or(cursor);
        workspace.setSpec(CursorOrigin{cursor});
    } else {
        const double length = epochLengthOf(snapshot, workspace, from, to);
        const std::optional<Step> origin = workspace.spec<CursorOrigin>().iteration;
        const bool isUnmoved = origin && convertedStep(*origin, to, from, length).value_or(*origin) == cursor;
        workspace.cursor = isUnmoved
                             ? *origin
                             : convertedStep(std::min(cursor, from.last), from, to, length).value_or(cursor);
        workspace.setSpec(CursorOrigin());
    }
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
    return StepLine{
        {address->source, address->run, part->name}, last.unit, *part->checkpoints.front().step, *last.step};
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
    if (to && to->part.runAddress() == from->part.runAddress())
        carryCursor(workspace, snapshot, *from, *to);
}

} // namespace tensorscope
