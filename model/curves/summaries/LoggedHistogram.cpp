#include "model/curves/summaries/LoggedHistogram.h"

#include <cmath>

namespace tensorscope {

LoggedHistogram::LoggedHistogram(const Tensor& rows)
{
    if (rows.size() == 0)
        return;
    if (rows.rank() != 2 || rows.shape()[1] != 3)
        throw Error(Text::tr("a histogram cannot have the shape %1").arg(shapeText(rows.shape())));

    const std::vector<double> cells = rows.readAll<double>();
    for (std::size_t cell = 0; cell < cells.size(); cell += 3) {
        const Bucket bucket{{cells[cell], cells[cell + 1]}, cells[cell + 2]};
        m_isBroken |= std::isnan(bucket.edges.low) || std::isnan(bucket.edges.high);
        if (bucket.count == 0)
            continue;
        m_isBroken |= !std::isfinite(bucket.edges.size()) || !std::isfinite(bucket.count) || bucket.count < 0;
        const auto [low, high] = std::minmax(bucket.edges.low, bucket.edges.high);
        m_buckets.push_back({{low, high}, bucket.count});
        m_total += bucket.count;
    }
    m_isBroken |= !std::isfinite(m_total);
    if (m_isBroken) {
        m_buckets.clear();
        m_total = 0;
    }
    std::ranges::stable_sort(m_buckets, {}, [](const Bucket& bucket) { return bucket.edges.low; });
}

Interval LoggedHistogram::range() const
{
    Interval whole;
    for (const Bucket& bucket : m_buckets)
        whole.include(bucket.edges);
    return whole;
}

double LoggedHistogram::quantile(double fraction) const
{
    double remaining = fraction * m_total;
    for (const Bucket& bucket : m_buckets) {
        if (remaining < bucket.count)
            return bucket.edges.at(remaining / bucket.count);
        remaining -= bucket.count;
    }
    return isEmpty() ? std::numeric_limits<double>::quiet_NaN() : range().high;
}

std::vector<double> LoggedHistogram::shares(Interval span, int count) const
{
    std::vector<double> bins(count);
    for (const Bucket& bucket : m_buckets) {
        const double from = span.fractionOf(bucket.edges.low) * count;
        const double to = span.fractionOf(bucket.edges.high) * count;
        if (!(to >= 0 && from <= count))
            continue;
        const int first = int(std::clamp<double>(from, 0, count - 1));
        const int last = int(std::clamp<double>(to, 0, count - 1));
        for (int bin = first; bin <= last; ++bin) {
            const double overlap = std::min<double>(to, bin + 1) - std::max<double>(from, bin);
            bins[bin] += (to > from ? overlap / (to - from) : 1) * bucket.count / m_total;
        }
    }
    return bins;
}

double LoggedHistogram::typicalBucketWidth() const
{
    double width = 0;
    for (const Bucket& bucket : m_buckets)
        width += bucket.edges.size() * bucket.count / m_total;
    return width;
}

LoggedHistogram histogramAt(const LoggedSeries& series, std::size_t position)
{
    const std::vector<Tensor> tensors = series.load(position);
    return LoggedHistogram(tensors.empty() ? Tensor() : tensors.front());
}

void PercentileTrack::update(const LoggedSeries& series, const Task& task)
{
    const auto isSame = [](const Point& known, const LoggedPoint& point) {
        return known.logged.source == point.source && known.logged.offset == point.offset
            && known.logged.item == point.item && known.logged.wallTime == point.wallTime;
    };
    m_points.erase(std::ranges::mismatch(m_points, series.points, isSame).in1, m_points.end());

    for (std::size_t position = m_points.size(); position < series.points.size(); ++position) {
        task.throwIfStopped();
        task.report(double(position), double(series.points.size()));
        const Result<LoggedHistogram> histogram = attempt([&] { return histogramAt(series, position); });
        Point point{.logged = series.points[position]};
        point.values.fill(std::numeric_limits<double>::quiet_NaN());
        if (!histogram)
            point.fault = histogram.error().cause();
        else if (histogram->isBroken())
            point.fault = Text::tr("NaN or infinite bounds");
        else
            std::ranges::transform(fractions, point.values.begin(),
                                   [&](double fraction) { return histogram->quantile(fraction); });
        m_points.push_back(std::move(point));
    }
}

QString PercentileTrack::faultNote(StepUnit unit) const
{
    const auto hasFault = [](const Point& point) { return !point.fault.isEmpty(); };
    const auto first = std::ranges::find_if(m_points, hasFault);
    if (first == m_points.end())
        return {};
    const QString where = stepText(first->logged.step, unit);
    const auto more = std::ranges::count_if(m_points, hasFault) - 1;
    return more == 0 ? Text::tr("%1 at %2").arg(first->fault, where)
                     : Text::tr("%1 at %2 and %3 more").arg(first->fault, where, QString::number(more));
}

} // namespace tensorscope
