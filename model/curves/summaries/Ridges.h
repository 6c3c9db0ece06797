#pragma once

#include "model/curves/ShownRuns.h"
#include "model/curves/summaries/LoggedHistogram.h"
#include "model/plot/ValueScale.h"

namespace tensorscope {

/// One step's histogram, as an outline that stands on that step.
struct Ridge {
    Step step = 0;
    /// The share of its values in each of the picture's bins. Empty for a step that cannot be shown.
    std::vector<double> shares;
    /// What a read-out says of it.
    QString summary;
    bool isAtCursor = false;
    bool isFaulty = false;
};

struct RidgePanel {
    ShownRun run;
    StepUnit unit = StepUnit::Iterations;
    /// By rising step.
    std::vector<Ridge> ridges;
};

/// A histogram tag over steps, with a panel for each run. All panels have the same scales.
struct RidgePicture {
    QString tag;
    ValueScale values;
    Interval steps;
    /// The largest share in any bin.
    double peak = 0;
    std::vector<RidgePanel> panels;
    QStringList notes;
};

/// Remembers the percentiles that it has read. One worker at a time may use it.
class RidgeSource {
public:
    /// More steps than this would hide each other, so some are picked evenly, and a note says so.
    static constexpr std::size_t mostRidges = 32;

    /// The scales fit all of `runs` that have the tag; those from `firstPanel` on, up to `panelCount`, get a
    /// panel.
    RidgePicture picture(const ShownRuns& runs, const ChartSpec& spec, const Task& task = {},
                         std::size_t firstPanel = 0, std::size_t panelCount = 1'000'000);

private:
    std::map<RunAddress, PercentileTrack> m_tracks;
};

} // namespace tensorscope
