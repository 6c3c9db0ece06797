#pragma once

#include "model/core/Interval.h"
#include "model/run/LoggedSeries.h"

#include <array>

namespace tensorscope {

/// One step of a logged histogram.
class LoggedHistogram {
public:
    /// From rows of left edge, right edge and count. Throws for any other shape.
    explicit LoggedHistogram(const Tensor& rows);

    /// A bucket that holds something has an edge or a count that is not finite. Nothing else is then known.
    bool isBroken() const { return m_isBroken; }
    bool isEmpty() const { return m_buckets.empty(); }
    double total() const { return m_total; }
    Interval range() const;
    /// The value below which that fraction lies, taking each bucket as evenly filled. NaN if it is empty.
    double quantile(double fraction) const;
    /// The fraction of all values in each of `count` equal bins over `span`.
    std::vector<double> shares(Interval span, int count) const;
    /// That of the buckets in which most values lie.
    double typicalBucketWidth() const;

private:
    struct Bucket {
        Interval edges;
        double count;
    };

    std::vector<Bucket> m_buckets;
    double m_total = 0;
    bool m_isBroken = false;
};

/// The percentiles of every step of a histogram tag. It remembers them, so each record is read once.
class PercentileTrack {
public:
    /// TensorBoard's: the extremes, the median, and a half, one and one and a half standard deviations each
    /// way.
    static constexpr std::array fractions{0.0, 0.0668, 0.1587, 0.3085, 0.5, 0.6915, 0.8413, 0.9332, 1.0};

    struct Point {
        LoggedPoint logged;
        /// All NaN for a step that is empty, broken or unreadable.
        std::array<double, fractions.size()> values;
        /// Why the step cannot be shown, unless it is merely empty.
        QString fault;
    };

    void update(const LoggedSeries& series, const Task& task = {});
    const std::vector<Point>& points() const { return m_points; }
    /// Names the steps with a fault; empty if there are none.
    QString faultNote(StepUnit unit) const;

private:
    std::vector<Point> m_points;
};

/// Reads the file.
LoggedHistogram histogramAt(const LoggedSeries& series, std::size_t position);

} // namespace tensorscope
