#pragma once

#include "model/spec/Field.h"

namespace tensorscope {

enum class XKind { Steps, RelativeTime, WallTime, Tag };
enum class BandKind { Deviation, StandardError, Range };
enum class HistogramStyle { Ridges, Bands };

/// As `--x` spells the kinds before XKind::Tag.
QStringList xAxisNames();

/// How curves are drawn. All charts of the page share these.
struct CurveOptions {
    double smoothing = 0;
    /// `step`, `relative`, `wall`, or a tag, which may have `tag:` before it.
    QString x = "step";
    bool isLogX = false;
    bool isLogY = false;
    bool ignoresOutliers = false;
    /// As groupRuns() reads them.
    QStringList groups;
    BandKind band = BandKind::Deviation;
    HistogramStyle histograms = HistogramStyle::Ridges;

    XKind xKind() const;
    QString xTag() const;
    void setXTag(const QString& tag);

    Fields fields();
    bool operator==(const CurveOptions&) const = default;
};

/// Whether that kind of tag is drawn as lines: scalars, PR curves, and histograms as bands.
bool drawsCurves(SeriesKind kind, const CurveOptions& options);

/// `--where` and `--derive`. They refuse what has the wrong form.
Field whereField(QString& condition);
Field deriveField(QStringList& definitions);

/// The part of a chart that is in view. An axis with no range fits its data.
struct Zoom {
    std::optional<Interval> x;
    std::optional<Interval> y;
    std::optional<Interval> right;

    bool operator==(const Zoom&) const = default;
};

/// One figure: a card of the Curves page, or what `plot` draws.
struct ChartSpec {
    QStringList tags;
    /// Drawn against a second y axis.
    QStringList rightTags;
    /// All for none.
    QStringList runs;
    /// As RunCondition reads it.
    QString where;
    /// A colour for each of the runs, where they are not coloured in order.
    QString colors;
    /// Each is `RUN=TEXT`.
    QStringList labels;
    /// As DerivedCurves reads them.
    QStringList derived;
    CurveOptions options;
    Zoom zoom;
    /// For what is shown one step at a time. None is the newest.
    std::optional<Step> step;

    Fields fields();
    bool operator==(const ChartSpec&) const = default;
};

} // namespace tensorscope
