#include "model/run/RunState.h"

#include "model/core/Interval.h"
#include "model/core/Parallel.h"
#include "model/run/TensorTrack.h"

#include <algorithm>

namespace tensorscope {
namespace {

std::vector<NamedTensor> nameTensors(const std::vector<ScannedPart>& parts)
{
    const auto hasNames = [](const ScannedPart& part) {
        return !part.catalog->tensors.empty() && !part.catalog->isOneUnnamedArray();
    };
    const bool needsPrefix = std::ranges::count_if(parts, hasNames) > 1;

    std::vector<NamedTensor> tensors;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const std::vector<TensorEntry>& entries = parts[part].catalog->tensors;
        for (std::size_t entry = 0; entry < entries.size(); ++entry) {
            const QString& name = entries[entry].name;
            const bool showsPart = needsPrefix || name.isEmpty();
            const QString listed =
                showsPart ? commandLineName({.part = parts[part].name, .name = name}) : name;
            tensors.push_back({listed, labelOf(listed, entries[entry]), part, entry});
        }
    }
    return tensors;
}

std::vector<RunEntry> runsMeantBy(const Snapshot& snapshot, const QString& pattern)
{
    if (pattern.isEmpty())
        return snapshot.runs();

    std::vector<RunEntry> exact;
    std::vector<RunEntry> byFolder;
    for (const RunEntry& entry : snapshot.runs()) {
        if (entry.name == pattern)
            exact.push_back(entry);
        else if (entry.name.endsWith('/' + pattern))
            byFolder.push_back(entry);
    }
    if (!exact.empty())
        return exact;
    return byFolder.empty() ? snapshot.runsMatching({pattern}) : byFolder;
}

std::optional<TensorAddress> findInState(const RunEntry& run, const RunState& state, const QString& name)
{
    const auto addressOf = [&](const NamedTensor& tensor) {
        return TensorAddress{run.address.source, run.address.run, state.parts[tensor.part].name,
                             state.entry(tensor).name};
    };
    const auto listed = std::ranges::find(state.tensors, name, &NamedTensor::name);
    if (listed != state.tensors.end())
        return addressOf(*listed);
    for (const NamedTensor& tensor : state.tensors) {
        const TensorEntry& entry = state.entry(tensor);
        if (commandLineName(addressOf(tensor)) == name || entry.name == name || entry.label == name)
            return addressOf(tensor);
    }
    return std::nullopt;
}

} // namespace

const TensorEntry& RunState::entry(const NamedTensor& tensor) const
{
    return parts[tensor.part].catalog->tensors[tensor.entry];
}

bool endAlike(Step end, Step otherEnd)
{
    return Interval{0.5, 2}.contains(double(end) / double(otherEnd));
}

bool countAlike(const Part& part, const Part& other)
{
    const Checkpoint& last = part.checkpoints.back();
    const Checkpoint& otherLast = other.checkpoints.back();
    return !last.step || !otherLast.step || last.unit == otherLast.unit
        || endAlike(*last.step, *otherLast.step);
}

std::vector<Step> savedSteps(const Run& run)
{
    Run saved;
    const Part* main = run.mainPart();
    std::ranges::copy_if(run.parts, std::back_inserter(saved.parts), [main](const Part& part) {
        return part.kind != Part::Kind::Array && countAlike(part, *main);
    });
    std::vector<Step> steps = saved.checkpointSteps();
    return steps.empty() ? run.checkpointSteps() : steps;
}

QString labelOf(const QString& name, const TensorEntry& entry)
{
    return entry.label.isEmpty() || entry.name.isEmpty() ? name
                                                         : name.chopped(entry.name.size()) + entry.label;
}

RunState runStateAt(const Run& run, std::optional<Step> step, const Task& task)
{
    if (step && std::ranges::count(run.checkpointSteps(), *step) == 0)
        throw unknownStep(*step, run.checkpointSteps());

    const Part* main = !step && run.finalPart() ? run.finalPart() : run.mainPart();
    // What was dumped at iteration 20 is no part of the checkpoint of epoch 20.
    const bool isStepOfMain = step && main->nearest(step).step == step;
    std::vector<ScannedPart> wanted;
    for (const Part& part : run.parts) {
        const Checkpoint& checkpoint = part.nearest(step);
        const bool isSuperseded =
            step ? part.isFinal : main->isFinal && checkpoint.step && part.kind != Part::Kind::Array;
        if (isSuperseded || (isStepOfMain && !countAlike(part, *main)))
            continue;
        if (!step || !checkpoint.step || checkpoint.step == step)
            wanted.insert(&part == main ? wanted.begin() : wanted.end(), {part.name, checkpoint, nullptr});
    }

    std::vector<Result<CatalogPointer>> scans(wanted.size());
    parallelFor(std::ssize(wanted), task, [&](std::int64_t index) {
        scans[index] = attempt([&] { return wanted[index].checkpoint.catalog(task.quiet()); });
    });

    RunState state;
    for (std::size_t index = 0; index < wanted.size(); ++index) {
        if (scans[index])
            state.parts.push_back({wanted[index].name, wanted[index].checkpoint, *scans[index]});
        else
            state.failures.push_back(scans[index].error());
    }
    state.tensors = nameTensors(state.parts);
    return state;
}

RunEntry checkpointRun(const Snapshot& snapshot, const QString& pattern)
{
    std::vector<RunEntry> runs = runsMeantBy(snapshot, pattern);
    std::erase_if(runs, [](const RunEntry& entry) { return entry.run->parts.empty(); });
    if (runs.empty())
        throw Error(Text::tr("there is no checkpoint, model or tensor file"), snapshot.paths().join(", "));

    // Loose arrays, such as sample inputs, do not compete with a model.
    const auto holdsModel = [](const RunEntry& entry) {
        return entry.run->mainPart()->kind == Part::Kind::Model;
    };
    if (std::ranges::any_of(runs, holdsModel))
        std::erase_if(runs, std::not_fn(holdsModel));
    if (runs.size() == 1)
        return runs.front();

    QStringList names;
    for (const RunEntry& entry : runs)
        names << '"' + entry.name + '"';
    const QString cause = Text::tr("%1 runs have checkpoints; pick one with --run: %2");
    throw Error(cause.arg(names.size()).arg(names.mid(0, 8).join(", ")), snapshot.paths().join(", "));
}

const Part& partNamed(const Run& run, const QString& name)
{
    if (const Part* part = name.isEmpty() ? run.mainPart() : run.findPart(name))
        return *part;
    if (run.parts.empty())
        throw Error(Text::tr("there is no checkpoint, model or tensor file"), run.folder);
    QStringList known;
    for (const Part& part : run.parts)
        known << part.name;
    throw unknownName(Text::tr("part"), name, known);
}

const Part& partAt(const Run& run, const QString& name, std::optional<Step> step)
{
    return name.isEmpty() && !step && run.finalPart() ? *run.finalPart() : partNamed(run, name);
}

const Checkpoint& checkpointAt(const Part& part, std::optional<Step> step)
{
    const Checkpoint& nearest = part.nearest(step);
    if (!step || nearest.step == step)
        return nearest;
    std::vector<Step> known;
    for (const Checkpoint& checkpoint : part.checkpoints) {
        if (checkpoint.step)
            known.push_back(*checkpoint.step);
    }
    throw unknownStep(*step, std::move(known));
}

TensorAddress findTensor(const Snapshot& snapshot, const QString& name, const QString& runPattern,
                         std::optional<Step> step, const Task& task)
{
    std::vector<TensorAddress> found;
    QStringList known;
    std::optional<Error> obstacle;
    for (const RunEntry& run : runsMeantBy(snapshot, runPattern)) {
        if (run.run->logged.contains(name)) {
            found.push_back({run.address.source, run.address.run, {}, name});
            continue;
        }
        for (const auto& [tag, series] : run.run->logged)
            known << tag;

        // An unknown step is the track's to report, as it knows the steps of that one tensor.
        const bool hasStep = step && std::ranges::count(run.run->checkpointSteps(), *step) > 0;
        const RunState state = runStateAt(*run.run, hasStep ? step : std::nullopt, task);
        std::optional<TensorAddress> address = findInState(run, state, name);
        // The final model has no optimizer's state, and no other step.
        if (const std::vector<Step> steps = savedSteps(*run.run);
            !hasStep && (step || !address) && run.run->finalPart() && !steps.empty())
            address = findInState(run, runStateAt(*run.run, steps.back(), task), name);
        if (address)
            found.push_back(*address);
        for (const NamedTensor& tensor : state.tensors)
            known << tensor.name;
        if (!state.failures.empty())
            obstacle = state.failures.front();
        else if (run.run->scalars.contains(name))
            obstacle = Error(Text::tr("\"%1\" is a curve; use the command scalars or plot").arg(name));
    }

    // Other parts may have that step while this one lacks it.
    if (found.empty() && step && !obstacle) {
        if (const auto atNewest =
                attempt([&] { return findTensor(snapshot, name, runPattern, std::nullopt, task); }))
            return *atNewest;
    }
    if (found.empty())
        throw obstacle.value_or(
            unknownName(Text::tr("tensor"), name, known).naming(snapshot.paths().join(", ")));
    if (found.size() > 1) {
        QStringList runs;
        for (const TensorAddress& address : found)
            runs << '"' + address.run + '"';
        const QString cause = Text::tr("\"%1\" is in several runs; pick one with --run: %2");
        throw Error(cause.arg(name, runs.mid(0, 8).join(", ")), snapshot.paths().join(", "));
    }
    return found.front();
}

QString commandLineName(const TensorAddress& address)
{
    if (address.part.isEmpty() || address.name.isEmpty())
        return address.part + address.name;
    return address.part + '/' + address.name;
}

} // namespace tensorscope
