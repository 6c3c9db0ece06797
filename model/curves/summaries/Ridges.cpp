#include "model/curves/summaries/Ridges.h"

#include "model/core/Numbers.h"

#include <set>

namespace tensorscope {
namespace {

/// The positions to draw: of each step the last written, thinned evenly, and always the cursor's.
std::vector<std::size_t> ridgePositions(const LoggedSeries& series, std::size_t atCursor)
{
    std::map<Step, std::size_t> byStep;
    for (std::size_t position = 0; position < series.points.size(); ++position)
        byStep[series.points[position].step] = position;
    byStep[series.points[atCursor].step] = atCursor;

    const std::size_t count = std::min(byStep.size(), RidgeSource::mostRidges);
    std::set<std::size_t> ranks{0};
    for (std::size_t ridge = 1; ridge < count; ++ridge)
        ranks.insert(ridge * (byStep.size() - 1) / (count - 1));

    std::vector<std::size_t> positions;
    std::size_t rank = 0;
    for (const auto& [step, position] : byStep) {
        if (ranks.contains(rank++) || position == atCursor)
            positions.push_back(position);
    }
    return positions;
}

QString ridgeSummary(const LoggedHistogram& histogram)
{
    if (histogram.isEmpty())
        return Text::tr("no values");
    return Text::tr("%1 to %2, median %3")
        .arg(roundedText(histogram.range().low), roundedText(histogram.range().high),
             roundedText(histogram.quantile(0.5)));
}

/// Bins much finer than the logged buckets would show their steps as if they were detail.
int binCountFor(const std::vector<std::vector<LoggedHistogram>>& histograms, Interval span)
{
    std::vector<double> widths;
    for (const auto& ofRun : histograms) {
        for (const LoggedHistogram& histogram : ofRun) {
            if (!histogram.isEmpty())
                widths.push_back(histogram.typicalBucketWidth());
        }
    }
    std::ranges::sort(widths);
    const double median = widths.empty() ? 0 : widths[widths.size() / 2];
    return median > 0 ? int(std::clamp(span.size() / median, 24.0, 72.0)) : 72;
}

} // namespace

RidgePicture RidgeSource::picture(const ShownRuns& runs, const ChartSpec& spec, const Task& task,
                                  std::size_t firstPanel, std::size_t panelCount)
{
    RidgePicture picture{.tag = spec.tags.value(0)};
    Interval values;
    std::vector<std::vector<LoggedHistogram>> histograms;
    std::size_t rank = 0;
    bool isThinned = false;
    for (const ShownRun& run : runs) {
        const auto series = findLogged(*run.run, picture.tag, SeriesKind::Histogram);
        if (!series)
            continue;
        PercentileTrack& track = m_tracks[run.address];
        track.update(*series, task);
        for (const PercentileTrack::Point& point : track.points()) {
            picture.steps.include(double(point.logged.step));
            if (!std::isnan(point.values.front()))
                values.include(Interval{point.values.front(), point.values.back()});
        }
        if (rank++ < firstPanel || picture.panels.size() == panelCount)
            continue;

        if (const QString note = track.faultNote(series->unit); !note.isEmpty())
            picture.notes << "× " + run.label + ": " + note;
        RidgePanel& panel = picture.panels.emplace_back(run, series->unit);
        auto& loaded = histograms.emplace_back();
        const std::size_t atCursor = series->nearestPosition(spec.step);
        const std::vector<std::size_t> positions = ridgePositions(*series, atCursor);
        isThinned |= positions.size() >= mostRidges && series->points.size() > positions.size();
        for (const std::size_t position : positions) {
            task.throwIfStopped();
            const QString& fault = track.points()[position].fault;
            loaded.push_back(fault.isEmpty() ? histogramAt(*series, position) : LoggedHistogram(Tensor()));
            panel.ridges.push_back({.step = series->points[position].step,
                                    .summary = fault.isEmpty() ? ridgeSummary(loaded.back()) : fault,
                                    .isAtCursor = position == atCursor,
                                    .isFaulty = !fault.isEmpty()});
        }
    }
    if (isThinned)
        picture.notes << Text::tr("%1 evenly spaced steps are drawn; bands show all").arg(mostRidges);

    picture.values = spec.zoom.x ? ValueScale(*spec.zoom.x) : ValueScale::around(values, false, 0.04);
    const int binCount = binCountFor(histograms, picture.values.range());
    for (std::size_t panel = 0; panel < histograms.size(); ++panel) {
        for (std::size_t index = 0; index < histograms[panel].size(); ++index) {
            if (histograms[panel][index].isEmpty())
                continue;
            Ridge& ridge = picture.panels[panel].ridges[index];
            ridge.shares = histograms[panel][index].shares(picture.values.range(), binCount);
            picture.peak = std::max(picture.peak, std::ranges::max(ridge.shares));
        }
    }
    return picture;
}

} // namespace tensorscope
