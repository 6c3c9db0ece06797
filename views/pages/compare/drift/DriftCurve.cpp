#include "views/pages/compare/drift/DriftCurve.h"

#include "model/compare/CompareSpec.h"
#include "model/health/CurveScan.h"
#include "model/spec/Cursor.h"

namespace tensorscope {
namespace {

/// Calls `visit(tag, series, offset)` for each curve whose steps count what the run's checkpoints' do, less
/// `offset`.
template <class Visit>
void forEachCurveBeside(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run,
                        Visit visit)
{
    const Timeline timeline = timelineOf(snapshot, workspace, run);
    const std::optional<StepScale> saved = stepScaleOf(snapshot, workspace, {run.source, run.run});
    for (const RunAddress& address : curveRunsOf(snapshot, workspace, run)) {
        const RunPointer logged = snapshot.findRun(address);
        if (!logged || !saved)
            continue;
        for (const auto& [tag, series] : logged->scalars) {
            if (series.unit() == saved->unit)
                visit(tag, series, timeline.scaleOf(series.unit()).offset - saved->offset);
        }
    }
}

} // namespace

QStringList driftTags(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run)
{
    QStringList tags;
    forEachCurveBeside(snapshot, workspace, run,
                       [&](const QString& tag, const Series&, Step) { tags << tag; });
    tags.removeDuplicates();
    return tags;
}

std::optional<DriftCurve> driftCurve(const Snapshot& snapshot, const Workspace& workspace,
                                     const RunAddress& run)
{
    const QString wanted = workspace.spec<CompareSpec>().tag;
    std::optional<DriftCurve> best;
    std::pair<bool, CurveRank> bestRank;
    forEachCurveBeside(snapshot, workspace, run, [&](const QString& tag, const Series& series, Step offset) {
        const std::pair rank(!matchesPattern(tag, wanted), curveRank(tag, meaningOfTag(tag), series));
        if (!best || rank < bestRank) {
            best = DriftCurve{tag, series, offset};
            bestRank = rank;
        }
    });
    return best;
}

} // namespace tensorscope
