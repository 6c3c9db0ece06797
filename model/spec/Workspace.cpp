#include "model/spec/Workspace.h"

#include "model/plot/RunPalette.h"
#include "model/run/StartTime.h"

#include <algorithm>

namespace tensorscope {

namespace {

/// Those of runs that are gone. A live run is renamed when its tracker first writes, and keeps its colour so.
std::set<int> freeColors(std::map<RunAddress, int>& colors, const Source& source)
{
    std::set<int> freed;
    std::erase_if(colors, [&](const auto& entry) {
        return entry.first.source == source.spec.name && !source.findRun(entry.first.run)
            && freed.insert(entry.second).second;
    });
    return freed;
}

} // namespace

void Workspace::assignRunColors(const Snapshot& snapshot)
{
    int next = 0;
    for (const auto& [run, color] : runColors)
        next = std::max(next, color + 1);
    for (const SourcePointer& source : snapshot.sources) {
        // By their places in the list of runs.
        std::map<std::size_t, int> given;
        std::multimap<double, std::size_t> waiting;
        const auto addressAt = [&](std::size_t place) {
            return RunAddress{source->spec.name, source->runs[place]->name};
        };
        for (std::size_t place = 0; place < source->runs.size(); ++place) {
            const Run& run = *source->runs[place];
            if (!hasLogs(run))
                continue;
            if (const auto found = runColors.find(addressAt(place)); found != runColors.end())
                given.emplace_hint(given.end(), place, found->second);
            else
                waiting.emplace(startTimeOf(run).value_or(std::numeric_limits<double>::infinity()), place);
        }
        std::set<int> freed =
            waiting.empty() || source->isLoading ? std::set<int>() : freeColors(runColors, *source);
        for (const auto& [start, place] : waiting) {
            if (!freed.empty()) {
                given[place] = runColors[addressAt(place)] = freed.extract(freed.begin()).value();
                continue;
            }
            const auto after = given.upper_bound(place);
            while ((after != given.end() && colorsLookAlike(next, after->second))
                   || (after != given.begin() && colorsLookAlike(next, std::prev(after)->second)))
                ++next;
            given[place] = runColors[addressAt(place)] = next++;
        }
    }
}

int Workspace::colorIndex(const RunAddress& run) const
{
    if (const auto chosen = chosenColors.find(run); chosen != chosenColors.end())
        return chosen->second;
    const auto found = runColors.find(run);
    return found == runColors.end() ? 0 : found->second;
}

QString Workspace::openSource(const QString& path, const std::optional<RawLayout>& raw)
{
    SourceSpec spec = sourceSpecFor(path, sources);
    const auto known = std::ranges::find(sources, spec.path, &SourceSpec::path);
    if (known != sources.end())
        return known->name;
    spec.raw = raw;
    sources.push_back(spec);
    return spec.name;
}

void Workspace::closeSource(const QString& name)
{
    std::erase_if(sources, [&](const SourceSpec& source) { return source.name == name; });
    sourcesWithOldNames.removeAll(name);
    activations.erase(name);
    std::erase_if(lastShown, [&](const auto& shown) { return shown.second.source == name; });
    std::erase_if(hiddenRuns, [&](const RunAddress& run) { return run.source == name; });
    const auto isOfSource = [&](const auto& item) { return item.first.source == name; };
    std::erase_if(runColors, isOfSource);
    std::erase_if(chosenColors, isOfSource);
    std::erase_if(runLabels, isOfSource);
    std::erase_if(curveLinks,
                  [&](const auto& link) { return link.first.source == name || link.second.source == name; });
    if (selection.source == name)
        selection = {};
}

bool hasLogs(const Run& run)
{
    return !run.scalars.empty() || !run.logged.empty() || !run.hparams.empty();
}

std::vector<RunAddress> curveRunsOf(const Snapshot& snapshot, const Workspace& workspace,
                                    const RunAddress& run)
{
    const auto link = workspace.curveLinks.find(run);
    if (link != workspace.curveLinks.end() && snapshot.findRun(link->second))
        return {link->second};

    const RunPointer found = snapshot.findRun(run);
    if (!found)
        return {};
    if (!found->scalars.empty())
        return {run};
    std::vector<RunAddress> runs;
    for (const QString& name : found->curveRuns)
        runs.push_back({run.source, name});
    return runs;
}

std::optional<RunAddress> checkpointRunOf(const Snapshot& snapshot, const Workspace& workspace,
                                          const RunAddress& run)
{
    for (const auto& [checkpoints, curves] : workspace.curveLinks) {
        if (curves == run && snapshot.findRun(checkpoints))
            return checkpoints;
    }
    const SourcePointer source = snapshot.findSource(run.source);
    const RunPointer own = snapshot.findRun(run);
    if (!own)
        return std::nullopt;
    if (own->mainPart() && own->mainPart()->kind != Part::Kind::Graph)
        return run;
    for (const RunPointer& other : source->runs) {
        RunAddress address{run.source, other->name};
        if (other->curveRuns.contains(run.run) && !workspace.curveLinks.contains(address))
            return address;
    }
    return own->parts.empty() ? std::nullopt : std::optional(run);
}

std::optional<TensorAddress> selectedPart(const Snapshot& snapshot, const Workspace& workspace)
{
    const TensorAddress& selection = workspace.selection;
    const RunPointer selected = snapshot.findRun(selection.runAddress());
    if (selected && selected->findPart(selection.part))
        return TensorAddress{selection.source, selection.run, selection.part};

    if (const auto linked = checkpointRunOf(snapshot, workspace, selection.runAddress())) {
        if (const Part* main = snapshot.findRun(*linked)->mainPart())
            return TensorAddress{linked->source, linked->run, main->name};
    }
    std::optional<TensorAddress> best;
    std::optional<Part::Kind> bestKind;
    for (const SourcePointer& source : snapshot.sources) {
        for (const RunPointer& run : source->runs) {
            const Part* main = run->mainPart();
            if (main && (!bestKind || main->kind < *bestKind)) {
                best = TensorAddress{source->spec.name, run->name, main->name};
                bestKind = main->kind;
            }
        }
    }
    return best;
}

std::optional<TensorAddress> selectedModel(const Snapshot& snapshot, const Workspace& workspace)
{
    std::optional<TensorAddress> address = selectedPart(snapshot, workspace);
    const RunPointer run = address ? snapshot.findRun(address->runAddress()) : nullptr;
    if (!run || run->findPart(address->part)->kind != Part::Kind::Array)
        return address;
    if (run->mainPart()->kind == Part::Kind::Model)
        return TensorAddress{address->source, address->run, run->mainPart()->name};

    const auto last = workspace.lastShown.find(pageName::layers);
    const Workspace earlier{.selection = last == workspace.lastShown.end() ? TensorAddress() : last->second};
    const std::optional<TensorAddress> other = selectedPart(snapshot, earlier);
    const bool isModel =
        other && snapshot.findRun(other->runAddress())->findPart(other->part)->kind != Part::Kind::Array;
    return isModel ? other : address;
}

} // namespace tensorscope
