#include "model/compare/Side.h"

#include "model/core/Sorting.h"
#include "model/run/TensorTrack.h"

#include <QFileInfo>

#include <algorithm>

namespace tensorscope {
namespace {

QString titleWithStep(const QString& name, std::optional<Step> step, StepUnit unit)
{
    return step ? name + ", " + stepText(step, unit) : name;
}

/// The run, or as little of it as the side means.
Run narrowedRun(const Run& run, const QString& part)
{
    Run narrowed;
    narrowed.folder = run.folder;
    narrowed.parts = part.isEmpty() ? run.parts : std::vector{partNamed(run, part)};
    return narrowed;
}

SideContents loadLoggedSide(const Snapshot& snapshot, const Side& side, const Task& task)
{
    const TensorTrack track(snapshot, side.address);
    const std::size_t position = side.step ? track.exactPosition(*side.step) : track.nearestPosition({});
    const TensorAtStep loaded = track.load(position, task);
    const SideTensor tensor{.name = side.address.name,
                            .label = side.address.name,
                            .address = side.address,
                            .tensor = loaded.tensor,
                            .role = Role::Other,
                            .axisOrder = loaded.axisOrder,
                            .kind = loaded.kind,
                            .isCaptured = true};
    const QString run = snapshot.entry(side.address.runAddress()).label;
    return {titleWithStep(run, loaded.step, loaded.unit), loaded.step, {tensor}, true};
}

SideTensor sideTensorOf(const RunState& state, const NamedTensor& named, const RunEntry& run)
{
    const ScannedPart& part = state.parts[named.part];
    const TensorEntry& entry = state.entry(named);
    SideTensor tensor{.name = named.name,
                      .label = named.label,
                      .address = {run.address.source, run.address.run, part.name, entry.name},
                      .tensor = entry.tensor,
                      .role = entry.role,
                      .axisOrder = part.catalog->axisOrder,
                      .isCaptured = run.run->findPart(part.name)->kind == Part::Kind::Array
                                 && run.run->mainPart()->kind == Part::Kind::Model};
    if (!entry.label.isEmpty())
        tensor.aliases << entry.label;
    if (!entry.name.isEmpty() && named.name == entry.name)
        tensor.aliases << commandLineName(tensor.address);
    else if (!entry.name.isEmpty() && named.part == 0)
        tensor.aliases << entry.name;
    return tensor;
}

/// As if the scope were a file of its own. A moving average is then a model like any other.
SideTensor withoutScope(SideTensor tensor, const QString& scope)
{
    tensor.name = tensor.label = tensor.address.name.sliced(scope.size());
    tensor.aliases.clear();
    if (tensor.role == Role::Other && tensor.tensor.isNumeric() && !isInteger(tensor.tensor.dtype()))
        tensor.role = Role::Trainable;
    return tensor;
}

} // namespace

bool SideTensor::isWeight() const
{
    const bool isCounter = isInteger(tensor.dtype()) && tensor.size() == 1;
    return (role == Role::Trainable || role == Role::NonTrainable) && !isCaptured && !isCounter;
}

SideContents loadSide(const Snapshot& snapshot, const Side& side, const Task& task)
{
    if (side.address.isLoggedTag())
        return loadLoggedSide(snapshot, side, task);

    const RunEntry run = snapshot.entry(side.address.runAddress());
    const RunState state = runStateAt(narrowedRun(*run.run, side.address.part), side.step, task.quiet());
    for (const Error& failure : state.failures) {
        if (state.tensors.empty() || failure.kind() == Error::Kind::Changed)
            throw Error(failure);
    }
    if (state.tensors.empty()) {
        const QString path = state.parts.empty() ? run.run->folder : state.parts.front().checkpoint.path;
        throw Error(Text::tr("there are no tensors to compare"), path);
    }

    const ScannedPart& main = state.parts.front();
    SideContents contents{
        .step = main.checkpoint.step, .problems = state.failures, .adapter = main.catalog->adapter};
    if (!snapshot.findSource(side.address.source)->isFolder)
        contents.title = run.label;
    else if (!contents.step && state.parts.size() == 1)
        contents.title = run.label + '/' + QFileInfo(main.checkpoint.path).fileName();
    else if (!side.address.part.isEmpty() && run.run->parts.size() > 1)
        contents.title = titleWithStep(run.label + '/' + main.name, contents.step, main.checkpoint.unit);
    else
        contents.title = titleWithStep(run.label, contents.step, main.checkpoint.unit);

    QStringList known;
    for (const NamedTensor& named : state.tensors) {
        known << named.name;
        if (side.address.name.isEmpty() || state.entry(named).name == side.address.name)
            contents.tensors.push_back(sideTensorOf(state, named, run));
        else if (side.isScope() && state.entry(named).name.startsWith(side.address.name))
            contents.tensors.push_back(withoutScope(sideTensorOf(state, named, run), side.address.name));
    }
    if (contents.tensors.empty())
        throw unknownName(Text::tr("tensor"), side.address.name, known).naming(main.checkpoint.path);

    for (const ScannedPart& part : state.parts)
        contents.problems.insert(contents.problems.end(), part.catalog->problems.begin(),
                                 part.catalog->problems.end());
    if (side.isScope()) {
        contents.title += ", " + side.address.name.chopped(1);
        contents.adapter = nullptr;
        return contents;
    }
    contents.isLone =
        !side.address.name.isEmpty() || (contents.tensors.size() == 1 && main.catalog->isOneUnnamedArray());
    return contents;
}

const Checkpoint& checkpointOfSide(const Snapshot& snapshot, const Side& side)
{
    return partAt(*snapshot.entry(side.address.runAddress()).run, side.address.part, side.step)
        .nearest(side.step);
}

SideIdentity identityOf(const Snapshot& snapshot, const Side& side)
{
    const RunPointer run = snapshot.findRun(side.address.runAddress());
    if (!run)
        return {};
    if (side.address.isLoggedTag()) {
        if (!run->logged.contains(side.address.name))
            return {};
        const TensorTrack track(snapshot, side.address);
        return {track.identityAt(track.nearestPosition(side.step))};
    }

    SideIdentity identity;
    for (const Part& part : run->parts) {
        const Checkpoint& checkpoint = part.nearest(side.step);
        const bool isAtStep = !side.step || !checkpoint.step || checkpoint.step == side.step;
        if (isAtStep && (side.address.part.isEmpty() || side.address.part == part.name))
            identity.emplace_back(checkpoint.contents, 0);
    }
    return identity;
}

std::vector<Step> stepsOf(const Snapshot& snapshot, const Side& side)
{
    const RunPointer run = snapshot.findRun(side.address.runAddress());
    if (!run)
        return {};
    if (side.address.isWholeRun())
        return run->checkpointSteps();

    std::vector<Step> steps;
    if (const Part* part = run->findPart(side.address.part)) {
        for (const Checkpoint& checkpoint : part->checkpoints) {
            if (checkpoint.step)
                steps.push_back(*checkpoint.step);
        }
    } else if (const auto logged = run->logged.find(side.address.name); logged != run->logged.end()) {
        for (const LoggedPoint& point : logged->second->points)
            steps.push_back(point.step);
    }
    sortDistinct(steps);
    return steps;
}

} // namespace tensorscope
