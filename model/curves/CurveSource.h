#pragma once

#include "model/core/NameSet.h"
#include "model/curves/Curve.h"
#include "model/curves/DerivedCurves.h"
#include "model/curves/ShownRuns.h"
#include "model/curves/Smoother.h"
#include "model/curves/summaries/LoggedHistogram.h"

namespace tensorscope {

/// A curve, and what it is on one chart.
struct ChartCurve {
    CurvePointer curve;
    /// For the legend: the run or group, the tag, or both.
    QString label;
    QString tag;
    /// As commands call the run; a group's label.
    QString runName;
    /// Several for a group.
    std::vector<RunAddress> runs;
    /// Its run's colour, and which of the line styles tells it from its run's other tags.
    int color = 0;
    int style = 0;
    bool isOnRight = false;

    QString legendText() const { return isOnRight ? Text::tr("%1 (right)").arg(label) : label; }
};

struct ChartCurves {
    SeriesKind kind = SeriesKind::Scalar;
    std::vector<ChartCurve> curves;
    QStringList notes;
    /// The curves' legend texts.
    std::shared_ptr<const NameSet> names = std::make_shared<NameSet>();
};

/// Makes the curves of one chart: scalars, a histogram's percentiles, or precision against recall. It keeps
/// them for as long as their data and options stay the same. One worker at a time may use it.
class CurveSource {
public:
    /// The spec's tags are names, not patterns.
    ChartCurves curves(const ShownRuns& runs, SeriesKind kind, const ChartSpec& spec, const Task& task = {});

private:
    struct Kept {
        /// What `curve` was made from.
        RunPointer run;
        std::vector<std::shared_ptr<const SeriesChunk>> chunks;
        QString x;
        double smoothing = 0;

        CurvePointer curve;
        Smoother smoother;
        PercentileTrack percentiles;
        bool isUsed = false;
    };
    struct KeptMean {
        BandKind band;
        CurvePointer curve;
    };

    void addScalars(ChartCurves& chart, const ShownRuns& runs, const ChartSpec& spec, const Task& task);
    void addLogged(ChartCurves& chart, const ShownRuns& runs, const ChartSpec& spec, const Task& task);
    Kept& keptFor(const ShownRun& run, const QString& tag);
    CurvePointer scalarCurve(const ShownRun& run, const QString& tag, const CurveOptions& options,
                             const Task& task);
    CurvePointer keptMean(std::vector<CurvePointer> members, BandKind band, const Task& task);

    QStringList m_definitions;
    DerivedCurves m_derived;
    std::map<std::pair<RunAddress, QString>, Kept> m_kept;
    /// By their first member, which they keep alive.
    std::map<const Curve*, KeptMean> m_means;
    QStringList m_legend;
    std::shared_ptr<const NameSet> m_names = std::make_shared<NameSet>();
};

} // namespace tensorscope
