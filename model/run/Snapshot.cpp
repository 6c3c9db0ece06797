#include "model/run/Snapshot.h"

#include "model/run/SourceLabels.h"

#include <algorithm>

namespace tensorscope {
namespace {

RunEntry runEntryOf(const Source& source, const QString& sourceLabel, const RunPointer& run,
                    bool isOnlySource)
{
    const QString& sourceName = source.spec.name;
    const bool isRoot = run->name == ".";
    const QString qualified = isRoot ? sourceName : sourceName + '/' + run->name;
    return {.address = {sourceName, run->name},
            .name = isOnlySource ? run->name : qualified,
            .label = isRoot       ? sourceLabel
                   : isOnlySource ? run->name
                                  : sourceLabel + '/' + run->name,
            .run = run};
}

SourcePointer sourceNamed(const std::vector<SourcePointer>& sources, const QString& name)
{
    const auto found = std::ranges::find(sources, name, [](const auto& source) { return source->spec.name; });
    return found == sources.end() ? nullptr : *found;
}

} // namespace

SourcePointer Snapshot::findSource(const QString& name) const
{
    return sourceNamed(sources, name);
}

SourcePointer Snapshot::findInput(const QString& name) const
{
    const SourcePointer input = sourceNamed(inputs, name);
    return input ? input : findSource(name);
}

RunPointer Snapshot::findRun(const RunAddress& address) const
{
    const SourcePointer source = findSource(address.source);
    return source ? source->findRun(address.run) : nullptr;
}

RunEntry Snapshot::entry(const RunAddress& address) const
{
    const SourcePointer source = findSource(address.source);
    if (!source)
        throw Error(Text::tr("\"%1\" is not open").arg(address.source));
    const RunPointer run = source->findRun(address.run);
    if (!run)
        throw source->failure.value_or(unknownName(Text::tr("run"), address.run, source->runNames()));
    const QString label = sourceLabels(*this)[std::ranges::find(sources, source) - sources.begin()];
    return runEntryOf(*source, label, run, sources.size() == 1);
}

std::vector<RunEntry> Snapshot::runs() const
{
    std::vector<RunEntry> entries;
    const QStringList labels = sourceLabels(*this);
    for (qsizetype index = 0; index < labels.size(); ++index) {
        for (const RunPointer& run : sources[index]->runs)
            entries.push_back(runEntryOf(*sources[index], labels[index], run, sources.size() == 1));
    }
    return entries;
}

std::vector<RunEntry> Snapshot::runsMatching(const QStringList& patterns) const
{
    std::vector<RunEntry> entries = runs();
    if (patterns.isEmpty())
        return entries;

    QStringList known;
    for (const RunEntry& candidate : entries)
        known << candidate.name << candidate.label;
    requireMatches(Text::tr("run"), patterns, known);
    std::erase_if(entries, [&](const RunEntry& candidate) {
        return !matchesAnyPattern(candidate.name, patterns) && !matchesAnyPattern(candidate.label, patterns);
    });
    return entries;
}

QStringList Snapshot::paths() const
{
    QStringList all;
    for (const SourcePointer& source : sources) {
        if (!source->spec.path.isEmpty() && (!source->failure || !source->runs.empty()))
            all << source->spec.path;
    }
    return all;
}

} // namespace tensorscope
