#include "model/spec/Cursor.h"

namespace tensorscope {

Timeline timelineOf(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run)
{
    const std::optional<RunAddress> saver = checkpointRunOf(snapshot, workspace, run);
    std::vector<RunAddress> addresses = curveRunsOf(snapshot, workspace, saver.value_or(run));
    addresses.push_back(run);
    // Keras writes one training's logs into two folders, and only the second has curves of both units.
    if (run.run.section('/', -1) == u"train")
        addresses.push_back({run.source, run.run.chopped(5) + "validation"});

    std::vector<RunPointer> logs;
    for (const RunAddress& address : addresses) {
        if (RunPointer log = snapshot.findRun(address); log && std::ranges::count(logs, log) == 0)
            logs.push_back(std::move(log));
    }
    return {saver ? snapshot.findRun(*saver) : nullptr, std::move(logs)};
}

std::optional<StepScale> stepScaleOf(const Snapshot& snapshot, const Workspace& workspace,
                                     const TensorAddress& address)
{
    const RunPointer run = snapshot.findRun(address.runAddress());
    if (!run)
        return std::nullopt;
    if (!address.part.isEmpty() || address.name.isEmpty()) {
        const Part* part = address.part.isEmpty() ? run->mainPart() : run->findPart(address.part);
        if (!part || !part->checkpoints.back().step)
            return std::nullopt;
        return timelineOf(snapshot, workspace, address.runAddress()).scaleOf(*part);
    }

    const auto curve = run->scalars.find(address.name);
    const auto logged = run->logged.find(address.name);
    if (curve == run->scalars.end() && logged == run->logged.end())
        return std::nullopt;
    const StepUnit unit = logged != run->logged.end() ? logged->second->unit : curve->second.unit();
    // Every chart asks whenever the pointer moves, and a run may have thousands of tags.
    return unit == StepUnit::Iterations ? StepScale()
                                        : timelineOf(snapshot, workspace, address.runAddress()).scaleOf(unit);
}

Moment momentAt(const Snapshot& snapshot, const Workspace& workspace, const TensorAddress& address, Step step)
{
    return {step, stepScaleOf(snapshot, workspace, address)};
}

std::optional<Step> cursorStep(const Snapshot& snapshot, const Workspace& workspace,
                               const TensorAddress& address)
{
    const std::optional<Moment>& cursor = workspace.cursor;
    if (!cursor)
        return std::nullopt;
    const std::optional<StepScale> scale = stepScaleOf(snapshot, workspace, address);
    if (!scale || scale == cursor->scale)
        return cursor->step;
    return timelineOf(snapshot, workspace, address.runAddress()).estimate(*cursor, *scale);
}

std::optional<Step> checkpointStep(const Snapshot& snapshot, const Workspace& workspace,
                                   const TensorAddress& tag, Step step, const RunAddress& saver)
{
    const std::optional<StepScale> scale = stepScaleOf(snapshot, workspace, {saver.source, saver.run});
    if (!scale)
        return std::nullopt;
    return timelineOf(snapshot, workspace, tag.runAddress())
        .convert(momentAt(snapshot, workspace, tag, step), *scale);
}

} // namespace tensorscope
