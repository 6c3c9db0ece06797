#pragma once

#include "app/cli/Console.h"
#include "model/curves/CurveSpec.h"
#include "model/curves/ShownRuns.h"

namespace tensorscope {

/// The part of `plot` that sets runs side by side: `--table`, `--parallel` and `--against`.
class PlotSweep {
public:
    Fields fields(Console& console);

    /// Whether one of the three was given. Refuses the flags that are only for another of them, or for
    /// curves.
    bool isAsked(Console& console);
    /// `subject` says which runs and tags.
    void run(const Snapshot& snapshot, ChartSpec subject, const FigureOptions& figure, const QString& output,
             Console& console);

private:
    void resolveNames(ChartSpec& subject, const ShownRuns& runs);

    bool m_wantsTable = false;
    bool m_wantsParallel = false;
    CurveSpec m_spec;
};

} // namespace tensorscope
