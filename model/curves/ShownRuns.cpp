#include "model/curves/ShownRuns.h"

#include "model/core/Sorting.h"

#include <QSet>

#include <span>

namespace tensorscope {
namespace {

bool drawsAny(const Run& run, const QStringList& tags)
{
    return std::ranges::any_of(
        tags, [&](const QString& tag) { return run.scalars.contains(tag) || run.logged.contains(tag); });
}

/// Each pattern that is a name stands for itself; the others for all names that fit them.
QStringList namesMeant(const QString& what, const QStringList& patterns, const QStringList& known)
{
    const QSet<QString> exact(known.begin(), known.end());
    QStringList names;
    for (const QString& pattern : patterns) {
        if (exact.contains(pattern)) {
            names << pattern;
            continue;
        }
        requireMatches(what, {pattern}, known);
        std::ranges::copy_if(known, std::back_inserter(names),
                             [&](const QString& name) { return matchesPattern(name, pattern); });
    }
    names.removeDuplicates();
    return names;
}

bool hasLogs(const Run& run)
{
    return !run.scalars.empty() || !run.logged.empty() || !run.hparams.empty();
}

ShownRuns runsNamedBy(ShownRuns runs, const ChartSpec& spec)
{
    if (!spec.runs.isEmpty()) {
        QStringList known;
        for (const ShownRun& run : runs)
            known << run.name << run.label;
        const QStringList names = namesMeant(Text::tr("run"), spec.runs, known);
        const QSet<QString> wanted(names.begin(), names.end());
        std::erase_if(runs, [&](const ShownRun& run) {
            return !wanted.contains(run.name) && !wanted.contains(run.label);
        });
    }
    const QStringList colors = spec.colors.split(',', Qt::SkipEmptyParts);
    for (qsizetype index = 0; index < std::min<qsizetype>(colors.size(), std::ssize(runs)); ++index) {
        runs[index].color = Spelling<int>::read(colors[index]);
        if (runs[index].color < 0)
            throw Error(Text::tr("--colors: the palette's places count from 0"));
    }
    return runs;
}

} // namespace

ShownRuns listedRuns(const Snapshot& snapshot, const Workspace& workspace, const QString& filter)
{
    ShownRuns runs;
    for (const RunEntry& entry : snapshot.runs()) {
        if (hasLogs(*entry.run) && matchesFilter(entry.label, filter))
            runs.push_back({entry, workspace.colorIndex(entry.address)});
    }
    return runs;
}

ShownRuns shownRuns(const Snapshot& snapshot, const Workspace& workspace, const QString& filter)
{
    ShownRuns runs = listedRuns(snapshot, workspace, filter);
    std::erase_if(runs, [&](const ShownRun& run) { return workspace.hiddenRuns.contains(run.address); });
    return runs;
}

ShownRuns shownRuns(const Snapshot& snapshot, const ChartSpec& spec)
{
    return runsNamedBy(runsInOrder(snapshot), spec);
}

ShownRuns runsInOrder(const Snapshot& snapshot)
{
    Workspace fresh;
    fresh.assignRunColors(snapshot);
    return shownRuns(snapshot, fresh);
}

void nameRuns(ChartSpec& spec, const ShownRuns& inOrder, const ShownRuns& runs)
{
    spec.runs.clear();
    spec.colors.clear();
    if (runs == inOrder)
        return;

    // A group's colour depends on the groups before it, whatever tags those have.
    const QStringList tags = spec.tags + spec.rightTags;
    const auto matters = [&](const ShownRun& run) {
        return !spec.options.groups.isEmpty() || drawsAny(*run.run, tags);
    };
    const auto mattering = [&](ShownRuns all) {
        std::erase_if(all, std::not_fn(matters));
        return all;
    };
    const ShownRuns wanted = mattering(runs);
    if (wanted == mattering(inOrder))
        return;

    QStringList colors;
    for (const ShownRun& run : wanted) {
        spec.runs << run.name;
        colors << QString::number(run.color);
    }
    if (wanted != runsNamedBy(inOrder, spec))
        spec.colors = colors.join(',');
}

std::shared_ptr<const LoggedSeries> findLogged(const Run& run, const QString& tag, SeriesKind kind)
{
    const auto found = run.logged.find(tag);
    return found != run.logged.end() && found->second->kind == kind ? found->second : nullptr;
}

std::vector<Step> loggedSteps(const ShownRuns& runs, const QString& tag, SeriesKind kind)
{
    std::vector<Step> steps;
    // The runs of a sweep mostly log at the same steps, which then need not be sorted again for each.
    std::span<const LoggedPoint> longest;
    for (const ShownRun& run : runs) {
        const auto series = findLogged(*run.run, tag, kind);
        if (!series)
            continue;
        const std::span points(series->points);
        const auto firstNew =
            std::ranges::mismatch(points, longest, {}, &LoggedPoint::step, &LoggedPoint::step).in1;
        std::ranges::transform(firstNew, points.end(), std::back_inserter(steps), &LoggedPoint::step);
        if (points.size() > longest.size())
            longest = points;
    }
    sortDistinct(steps);
    return steps;
}

TensorAddress leadingTag(const ShownRuns& runs, const QString& tag, const RunAddress& selected)
{
    const auto hasTag = [&](const ShownRun& run) {
        return run.run->scalars.contains(tag) || run.run->logged.contains(tag);
    };
    auto leader = std::ranges::find(runs, selected, &ShownRun::address);
    if (leader == runs.end() || !hasTag(*leader))
        leader = std::ranges::find_if(runs, hasTag);
    return leader == runs.end() ? TensorAddress()
                                : TensorAddress{leader->address.source, leader->address.run, {}, tag};
}

QStringList scalarTags(const ShownRuns& runs)
{
    QSet<QString> distinct;
    for (const ShownRun& run : runs) {
        for (const auto& [tag, series] : run.run->scalars)
            distinct << tag;
    }
    QStringList tags = distinct.values();
    std::ranges::sort(tags, NaturalOrder());
    return tags;
}

SeriesKind resolveTags(ChartSpec& spec, const ShownRuns& runs)
{
    const QStringList scalars = scalarTags(runs);
    std::map<QString, SeriesKind, NaturalOrder> others;
    for (const ShownRun& run : runs) {
        for (const auto& [tag, series] : run.run->logged)
            others.try_emplace(tag, series->kind);
    }
    QStringList known = scalars;
    for (const auto& [tag, kind] : others)
        known << tag;
    if (known.isEmpty())
        throw Error(Text::tr("there are no logged curves to draw"));
    if (spec.tags.isEmpty() && scalars.size() != 1)
        throw Error(Text::tr("choose what to draw with --tag, such as: %1").arg(known.mid(0, 8).join(", ")));

    spec.tags = spec.tags.isEmpty() ? scalars : namesMeant(Text::tr("tag"), spec.tags, known);
    spec.rightTags = namesMeant(Text::tr("scalar tag"), spec.rightTags, scalars);
    if (spec.options.xKind() == XKind::Tag && !scalars.contains(spec.options.xTag()))
        throw unknownName(Text::tr("x axis"), spec.options.xTag(), xAxisNames() + scalars);

    const QSet<QString> isScalar(scalars.begin(), scalars.end());
    if (std::ranges::any_of(spec.tags, [&](const QString& tag) { return isScalar.contains(tag); })) {
        // `train/*` means the curves under it, whatever else was logged there.
        spec.tags.removeIf(
            [&](const QString& tag) { return !isScalar.contains(tag) || spec.rightTags.contains(tag); });
        if (spec.tags.isEmpty())
            std::swap(spec.tags, spec.rightTags);
        return SeriesKind::Scalar;
    }
    if (spec.tags.size() + spec.rightTags.size() > 1) {
        const QString tags = (spec.tags + spec.rightTags).mid(0, 8).join(", ");
        throw Error(Text::tr("only scalars can share a figure; choose one of: %1").arg(tags));
    }
    return others.at(spec.tags.front());
}

} // namespace tensorscope
