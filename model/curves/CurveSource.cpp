#include "model/curves/CurveSource.h"

#include "model/core/Numbers.h"
#include "model/curves/Groups.h"
#include "model/curves/MeanCurve.h"
#include "model/plot/RunPalette.h"
#include "model/run/SeriesBuilder.h"
#include "model/run/StartTime.h"

#include <QSet>

#include <cmath>

namespace tensorscope {
namespace {

/// Another tag's value at each point's step.
ColumnChain valuesAtSteps(const Series& other, const Series& series, const Task& task)
{
    std::vector<double> values(series.size(), std::numeric_limits<double>::quiet_NaN());
    if (other.isEmpty())
        return ColumnChain(std::move(values));

    const Lineage lineage(other);
    StepWalker walker(other, lineage);
    auto value = values.begin();
    for (const auto& chunk : series.chunks()) {
        task.throwIfStopped();
        for (std::size_t index = 0; index < chunk->size(); ++index, ++value) {
            if (const auto place = walker.placeOf(chunk->steps->integerAt(index)))
                *value = place->blend([&](std::size_t position) { return other.valueAt(position); });
        }
    }
    return ColumnChain(std::move(values));
}

ColumnChain xChainOf(const Run& run, const Series& series, const CurveOptions& options,
                     DerivedCurves& derived, const Task& task)
{
    switch (options.xKind()) {
    case XKind::RelativeTime:
        return {series, &SeriesChunk::wallTimes, startTimeOf(run).value_or(0)};
    case XKind::WallTime:
        return {series, &SeriesChunk::wallTimes};
    case XKind::Tag:
        return valuesAtSteps(derived.seriesOf(run, options.xTag(), task), series, task);
    case XKind::Steps:
        break;
    }
    return {series, &SeriesChunk::steps};
}

/// The median, with a band for each pair of percentiles around it.
std::shared_ptr<Curve> percentileCurve(const PercentileTrack& track, StepUnit unit)
{
    constexpr std::size_t count = PercentileTrack::fractions.size();
    SeriesBuilder medians;
    medians.setUnit(unit);
    for (const PercentileTrack::Point& point : track.points())
        medians.append(point.logged.step, point.logged.wallTime, point.values[count / 2]);

    const auto chainOf = [&](std::size_t level) {
        std::vector<double> values;
        for (const PercentileTrack::Point& point : track.points())
            values.push_back(point.values[level]);
        return ColumnChain(std::move(values));
    };
    const auto nameOf = [](std::size_t level) {
        return 'p' + roundedText(PercentileTrack::fractions[level] * 100);
    };
    auto curve = std::make_shared<Curve>(medians.series());
    for (std::size_t low = 0, high = count - 1; low < high; ++low, --high)
        curve->bands.push_back({chainOf(low), chainOf(high), nameOf(low), nameOf(high)});
    return curve;
}

/// Null if nothing was predicted at any threshold.
CurvePointer precisionRecallCurve(const LoggedSeries& series, std::size_t position)
{
    enum Row { TruePositives, FalsePositives, Precision = 4, Recall, RowCount };
    const std::vector<Tensor> tensors = series.load(position);
    if (tensors.empty() || tensors.front().rank() != 2 || tensors.front().shape()[0] != RowCount)
        throw Error(Text::tr("a PR curve needs 6 rows of numbers"));
    const std::vector<double> cells = tensors.front().readAll<double>();
    const std::size_t thresholds = cells.size() / RowCount;

    const LoggedPoint& point = series.points[position];
    SeriesBuilder precisions;
    precisions.setUnit(series.unit);
    std::vector<double> recalls;
    for (std::size_t threshold = 0; threshold < thresholds; ++threshold) {
        const auto cell = [&](Row row) { return cells[row * thresholds + threshold]; };
        // Where nothing is predicted, precision is undefined; writers store a 0.
        if (cell(TruePositives) + cell(FalsePositives) == 0)
            continue;
        precisions.append(point.step, point.wallTime, cell(Precision));
        recalls.push_back(cell(Recall));
    }
    if (recalls.empty())
        return nullptr;
    auto curve = std::make_shared<Curve>(precisions.series());
    curve->x = ColumnChain(std::move(recalls));
    return curve;
}

/// With several tags, one run gives each its own colour; several runs keep theirs, and tags differ by style.
void tellTagsApart(std::vector<ChartCurve>& curves, qsizetype tagCount)
{
    if (tagCount < 2 || curves.empty())
        return;
    const auto isFirstRun = [&](const ChartCurve& curve) { return curve.runs == curves.front().runs; };
    const bool isOneRun = std::ranges::all_of(curves, isFirstRun);
    for (ChartCurve& curve : curves) {
        curve.label = isOneRun ? curve.tag : curve.label + " · " + curve.tag;
        if (isOneRun && curve.style > 0)
            curve.color = (curve.color < firstExactColor ? curve.color : 0) + std::exchange(curve.style, 0);
    }
}

} // namespace

ChartCurves CurveSource::curves(const ShownRuns& runs, SeriesKind kind, const ChartSpec& spec,
                                const Task& task)
{
    if (spec.derived != m_definitions) {
        m_derived = DerivedCurves(spec.derived);
        m_definitions = spec.derived;
        m_kept.clear();
    }
    for (auto& [key, kept] : m_kept)
        kept.isUsed = false;
    ChartCurves chart{.kind = kind};
    if (kind == SeriesKind::Scalar)
        addScalars(chart, runs, spec, task);
    else
        addLogged(chart, runs, spec, task);

    std::erase_if(m_kept, [](const auto& item) { return !item.second.isUsed; });
    QSet<const Curve*> drawn;
    for (const ChartCurve& entry : chart.curves)
        drawn << entry.curve.get();
    std::erase_if(m_means, [&](const auto& item) { return !drawn.contains(item.second.curve.get()); });

    QStringList legend;
    std::ranges::transform(chart.curves, std::back_inserter(legend), &ChartCurve::legendText);
    if (std::exchange(m_legend, legend) != legend)
        m_names = std::make_shared<NameSet>(legend);
    chart.names = m_names;
    return chart;
}

void CurveSource::addScalars(ChartCurves& chart, const ShownRuns& runs, const ChartSpec& spec,
                             const Task& task)
{
    const CurveOptions& options = spec.options;
    const std::vector<RunGroup> groups = groupRuns(runs, options.groups);
    const QStringList tags = spec.tags + spec.rightTags;
    for (std::size_t place = 0; place < groups.size(); ++place) {
        task.report(double(place), double(groups.size()));
        const RunGroup& group = groups[place];
        const ShownRun& first = runs[group.members.front()];
        for (int style = 0; style < tags.size(); ++style) {
            ChartCurve entry{.label = group.label,
                             .tag = tags[style],
                             .runName = group.isKeyed ? group.label : first.shownName(),
                             .color = first.color,
                             .style = style,
                             .isOnRight = style >= spec.tags.size()};
            std::vector<CurvePointer> members;
            for (const std::size_t member : group.members) {
                if (CurvePointer curve = scalarCurve(runs[member], entry.tag, options, task)) {
                    members.push_back(std::move(curve));
                    entry.runs.push_back(runs[member].address);
                }
            }
            if (members.empty())
                continue;
            if (members.size() > 1)
                entry.label = Text::tr("%1 (%2 runs)").arg(group.label, QString::number(members.size()));
            entry.curve =
                members.size() == 1 ? members.front() : keptMean(std::move(members), options.band, task);
            chart.curves.push_back(std::move(entry));
        }
    }
    tellTagsApart(chart.curves, tags.size());
}

void CurveSource::addLogged(ChartCurves& chart, const ShownRuns& runs, const ChartSpec& spec,
                            const Task& task)
{
    const QString tag = spec.tags.value(0);
    for (const ShownRun& run : runs) {
        task.throwIfStopped();
        const auto series = findLogged(*run.run, tag, chart.kind);
        if (!series)
            continue;
        ChartCurve entry{.label = run.label,
                         .tag = tag,
                         .runName = run.shownName(),
                         .runs = {run.address},
                         .color = run.color};
        QString note;
        if (chart.kind == SeriesKind::PrCurve) {
            const auto curve =
                attempt([&] { return precisionRecallCurve(*series, series->nearestPosition(spec.step)); });
            entry.curve = curve.value_or(nullptr);
            if (!entry.curve)
                note = curve ? Text::tr("nothing is predicted at this step") : curve.error().cause();
        } else {
            Kept& kept = keptFor(run, tag);
            if (kept.run != run.run || kept.x != spec.options.x) {
                kept.percentiles.update(*series, task);
                const auto curve = percentileCurve(kept.percentiles, series->unit);
                curve->x = xChainOf(*run.run, curve->series, spec.options, m_derived, task);
                kept.curve = curve;
                kept.run = run.run;
                kept.x = spec.options.x;
            }
            entry.curve = kept.curve;
            note = kept.percentiles.faultNote(series->unit);
        }
        if (!note.isEmpty())
            chart.notes << run.label + ": " + note;
        if (entry.curve)
            chart.curves.push_back(std::move(entry));
    }
}

CurveSource::Kept& CurveSource::keptFor(const ShownRun& run, const QString& tag)
{
    Kept& kept = m_kept[{run.address, tag}];
    kept.isUsed = true;
    return kept;
}

CurvePointer CurveSource::scalarCurve(const ShownRun& run, const QString& tag, const CurveOptions& options,
                                      const Task& task)
{
    if (!m_derived.has(*run.run, tag))
        return nullptr;
    task.throwIfStopped();
    Kept& kept = keptFor(run, tag);
    if (kept.run == run.run && kept.x == options.x && kept.smoothing == options.smoothing)
        return kept.curve;
    const Series series = kept.run == run.run ? kept.curve->series : m_derived.seriesOf(*run.run, tag, task);
    if (series.isEmpty())
        return nullptr;

    // Only steps and wall times are the series' own; the other axes depend on the rest of the run.
    const bool hasOwnX = options.xKind() == XKind::Steps || options.xKind() == XKind::WallTime;
    const bool isSameData = kept.run == run.run || (hasOwnX && kept.chunks == series.chunks());
    const bool isSameX = isSameData && kept.x == options.x;
    if (!isSameX || kept.smoothing != options.smoothing) {
        auto curve = isSameData ? std::make_shared<Curve>(*kept.curve) : std::make_shared<Curve>(series);
        if (!isSameX)
            curve->x = xChainOf(*run.run, series, options, m_derived, task);
        curve->smoothed = {};
        if (options.smoothing > 0)
            curve->smoothed = kept.smoother.smooth(series, curve->lineage, options.smoothing, task);
        else
            kept.smoother = {};
        kept.curve = std::move(curve);
        kept.chunks = series.chunks();
        kept.x = options.x;
        kept.smoothing = options.smoothing;
    }
    kept.run = run.run;
    return kept.curve;
}

CurvePointer CurveSource::keptMean(std::vector<CurvePointer> members, BandKind band, const Task& task)
{
    const Curve* key = members.front().get();
    const auto found = m_means.find(key);
    if (found != m_means.end() && found->second.band == band && found->second.curve->members == members)
        return found->second.curve;
    CurvePointer mean = meanCurve(std::move(members), band, task);
    m_means[key] = {band, mean};
    return mean;
}

} // namespace tensorscope
