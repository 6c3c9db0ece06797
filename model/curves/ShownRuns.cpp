#include "model/curves/ShownRuns.h"

#include "model/core/Sorting.h"
#include "model/curves/CurveSpec.h"
#include "model/curves/DerivedCurves.h"
#include "model/curves/Groups.h"
#include "model/curves/RunCondition.h"
#include "model/plot/RunPalette.h"

#include <QSet>

#include <span>

namespace tensorscope {
namespace {

bool drawsAny(const Run& run, const QStringList& tags)
{
    return std::ranges::any_of(
        tags, [&](const QString& tag) { return run.scalars.contains(tag) || run.logged.contains(tag); });
}

QStringList namesAndLabels(const ShownRuns& runs)
{
    QStringList known;
    for (const ShownRun& run : runs)
        known << run.name << run.ownLabel;
    return known;
}

void applyLabels(ShownRuns& runs, const QStringList& labels)
{
    QHash<QString, ShownRun*> byName;
    for (ShownRun& run : labels.isEmpty() ? std::span<ShownRun>() : runs)
        byName[run.ownLabel] = byName[run.name] = &run;
    for (const QString& item : labels) {
        // Both the name and the text may have an = of their own.
        qsizetype end = item.lastIndexOf('=');
        while (end > 0 && !byName.contains(item.first(end).trimmed()))
            end = item.lastIndexOf('=', end - 1);
        if (end <= 0 && item.contains('='))
            throw Error("--label: "
                        + unknownName(Text::tr("run"), item.section('=', 0, -2), byName.keys()).cause());
        if (end <= 0 || item.sliced(end + 1).trimmed().isEmpty())
            throw Error(Text::tr("--label: write RUN=TEXT in place of \"%1\"").arg(item));
        byName[item.first(end).trimmed()]->label = item.sliced(end + 1).trimmed();
    }
}

/// Groups get their colours among all runs, as in the window, so that leaving some out changes no other.
ShownRuns runsNamedBy(ShownRuns runs, const ChartSpec& spec)
{
    colorByGroups(runs, spec.options.groups);
    applyLabels(runs, spec.labels);
    if (!spec.runs.isEmpty()) {
        const QStringList names = namesMeant(Text::tr("run"), spec.runs, namesAndLabels(runs));
        const QSet<QString> wanted(names.begin(), names.end());
        std::erase_if(runs, [&](const ShownRun& run) {
            return !wanted.contains(run.name) && !wanted.contains(run.ownLabel);
        });
    }
    requireCondition(runs, spec.where);
    runs = listedRuns(std::move(runs), {}, spec.where);

    const QStringList colors = spec.colors.split(',', Qt::SkipEmptyParts);
    if (colors.size() > std::ssize(runs))
        throw Error(
            Text::tr("--colors: there are %1 colours for %2 runs").arg(colors.size()).arg(runs.size()));
    for (qsizetype index = 0; index < colors.size(); ++index)
        runs[index].color = readColor(colors[index]);
    return runs;
}

} // namespace

ShownRuns allRuns(const Snapshot& snapshot, const Workspace& workspace)
{
    ShownRuns runs;
    for (RunEntry& entry : snapshot.runs()) {
        if (!hasLogs(*entry.run))
            continue;
        const int color = workspace.colorIndex(entry.address);
        ShownRun& run = runs.emplace_back(ShownRun{std::move(entry), color});
        if (const auto renamed = workspace.runLabels.find(run.address); renamed != workspace.runLabels.end())
            run.label = renamed->second;
    }
    colorByGroups(runs, workspace.spec<CurveSpec>().options.groups, workspace.chosenColors);
    return runs;
}

ShownRuns listedRuns(ShownRuns all, const QString& filter, const QString& where)
{
    const RunCondition condition(where);
    std::erase_if(all, [&](const ShownRun& run) {
        const bool fits =
            matchesFilter(run.label, filter) || (run.isRenamed() && matchesFilter(run.ownLabel, filter));
        return !fits || !condition.passes(run.run->hparams);
    });
    return all;
}

ShownRuns withoutHidden(ShownRuns runs, const std::set<RunAddress>& hidden)
{
    std::erase_if(runs, [&](const ShownRun& run) { return hidden.contains(run.address); });
    return runs;
}

ShownRuns shownRuns(const Snapshot& snapshot, const Workspace& workspace, const QString& filter)
{
    return withoutHidden(listedRuns(allRuns(snapshot, workspace), filter, workspace.spec<CurveSpec>().where),
                         workspace.hiddenRuns);
}

ShownRuns shownRuns(const Snapshot& snapshot, const ChartSpec& spec)
{
    return runsNamedBy(runsInOrder(snapshot), spec);
}

ShownRuns runsInOrder(const Snapshot& snapshot)
{
    Workspace fresh;
    fresh.assignRunColors(snapshot);
    return allRuns(snapshot, fresh);
}

void nameRuns(ChartSpec& spec, const ShownRuns& inOrder, const ShownRuns& runs)
{
    spec.runs.clear();
    spec.colors.clear();
    spec.labels.clear();
    if (runs == inOrder && spec.options.groups.isEmpty() && spec.where.isEmpty())
        return;

    // With no tags it is the table that is meant, which has every run.
    const DerivedCurves derived(spec.derived);
    QStringList tags = spec.tags + spec.rightTags;
    for (QString& tag : tags)
        tag = derived.loggedTagOf(tag);
    const auto mattering = [&](ShownRuns all) {
        std::erase_if(all, [&](const ShownRun& run) { return !tags.isEmpty() && !drawsAny(*run.run, tags); });
        return all;
    };
    const ShownRuns wanted = mattering(runs);
    const auto isEnough = [&] {
        return attempt([&] { return wanted == mattering(runsNamedBy(inOrder, spec)); }).value_or(false);
    };

    for (const ShownRun& run : wanted) {
        if (run.isRenamed())
            spec.labels << run.name + '=' + run.label;
    }
    if (isEnough())
        return;
    spec.where.clear();
    std::ranges::transform(wanted, std::back_inserter(spec.runs), &ShownRun::name);
    if (isEnough())
        return;
    QStringList colors;
    for (const ShownRun& run : wanted)
        colors << colorText(run.color);
    spec.colors = colors.join(',');
}

void requireCondition(const ShownRuns& runs, const QString& where)
{
    std::vector<const Properties*> hparams;
    for (const ShownRun& run : runs)
        hparams.push_back(&run.run->hparams);
    RunCondition(where).requireFits(hparams);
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

QStringList scalarTags(const ShownRuns& runs, const QStringList& derived)
{
    const QStringList names = DerivedCurves(derived).namesIn(runs);
    QSet<QString> distinct(names.begin(), names.end());
    for (const ShownRun& run : runs) {
        for (const auto& [tag, series] : run.run->scalars)
            distinct << tag;
    }
    QStringList tags = distinct.values();
    std::ranges::sort(tags, NaturalOrder());
    return tags;
}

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

SeriesKind resolveTags(ChartSpec& spec, const ShownRuns& runs)
{
    const DerivedCurves derived(spec.derived);
    derived.requireFits(runs);
    if (spec.tags.isEmpty()) {
        spec.tags = derived.namesIn(runs);
        spec.tags.removeIf([&](const QString& tag) {
            return spec.options.xKind() == XKind::Tag && tag == spec.options.xTag();
        });
    }
    const QStringList scalars = scalarTags(runs, spec.derived);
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
