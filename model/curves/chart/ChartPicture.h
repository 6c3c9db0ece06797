#pragma once

#include "model/curves/CurveSource.h"
#include "model/curves/chart/Trace.h"

namespace tensorscope {

/// From a chart's edge to the middle of its first row of marks, in pixels.
inline constexpr double markInset = 5;

struct DrawnCurve : ChartCurve {
    struct Band {
        Path low;
        Path high;
    };

    /// The last point of a group's curve before fewer runs count.
    struct Dropout {
        double x;
        Interval band;
        int runsLeft;
    };

    Path line;
    /// Faint: the unsmoothed values behind a smoothed line, and what a resumed run left behind.
    Path raw;
    Path superseded;
    std::vector<Band> bands;
    /// At most one for each column.
    std::vector<Dropout> dropouts;
    std::vector<Mark> marks;
    /// The heights that a fitted y axis must show of it.
    Interval reach;
    /// Counted from the edge: where its marks for NaN and Inf stand, clear of other curves' marks.
    int markRow = 0;

    /// How many pixels further in than the first row a mark of that kind stands.
    double markOffset(Mark::Kind kind) const;
};

/// All that one chart draws, in the units of its axes.
struct ChartPicture {
    SeriesKind kind = SeriesKind::Scalar;
    XKind xKind = XKind::Steps;
    ValueScale x;
    ValueScale y;
    std::optional<ValueScale> right;
    QString xLabel;
    QString yLabel;
    QString rightLabel;
    std::vector<DrawnCurve> curves;
    /// Their legend texts.
    std::shared_ptr<const NameSet> names;
    /// What the marks mean, and anything that is not drawn.
    QStringList notes;

    const ValueScale& scaleOf(const ChartCurve& curve) const { return curve.isOnRight && right ? *right : y; }
    /// The sum over the curves of that tag, for isHigherBetter().
    int trendOf(const QString& tag) const;
};

/// Reduces the curves to `columns` columns, and fits the axes that the spec leaves free.
/// Throws for a range that its axis cannot show.
ChartPicture chartPicture(const ChartCurves& curves, const ChartSpec& spec, int columns,
                          const Task& task = {});

} // namespace tensorscope
