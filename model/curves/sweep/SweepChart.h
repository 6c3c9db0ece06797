#pragma once

#include "model/curves/Groups.h"
#include "model/curves/RunTableSource.h"
#include "model/curves/sweep/SweepAxis.h"

namespace tensorscope {

/// Runs as lines through parallel axes, or as points against a hyperparameter.
struct SweepChart {
    using Brushes = std::map<QString, Interval>;

    /// Of a group's runs that share a value of the hyperparameter. All are places on the axes.
    struct Mean {
        double x;
        double y;
        Interval deviation;
    };
    struct MeanLine {
        std::size_t axis;
        int color;
        std::vector<Mean> means;
    };

    bool isScatter = false;
    ShownRuns runs;
    /// Hyperparameters, then results. A scatter chart has one of the former, and a panel for each of the
    /// latter.
    std::vector<SweepAxis> axes;
    bool isGrouped = false;
    std::vector<RunGroup> groups;
    std::vector<MeanLine> meanLines;
    QStringList notes;

    /// The view that `spec.sweep` asks for. Throws if the runs have nothing to put on its axes. Means leave
    /// out the `hidden` runs.
    static SweepChart of(const ShownRuns& runs, const CurveSpec& spec, RunTableSource& source,
                         const Task& task = {}, const std::set<RunAddress>& hidden = {});

    /// For each run, whether it passes through all the brushes that are on these axes.
    std::vector<bool> brushed(const Brushes& brushes) const;
};

/// What the scatter chart is against if the user has not said: a hyperparameter that was swept, but no seed.
QString likeliestAgainst(const QStringList& swept);

} // namespace tensorscope
