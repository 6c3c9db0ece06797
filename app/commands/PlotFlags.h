#pragma once

#include "app/cli/Console.h"
#include "model/curves/ShownRuns.h"

namespace tensorscope {

/// Refuses, or warns of, the flags of `plot` that have no bearing on a chart of that kind. The spec's tags
/// are names.
void checkChartFlags(Console& console, const ChartSpec& spec, SeriesKind kind, const QString& output);
/// Warns of derived curves that none of the tags needs, and of labels that no line or row will have.
void checkSubjectFlags(Console& console, const ChartSpec& spec, const ShownRuns& runs);

} // namespace tensorscope
