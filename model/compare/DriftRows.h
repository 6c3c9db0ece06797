#pragma once

#include "model/compare/Drift.h"

// What a drift map's rows are, and the order in which they come.
namespace tensorscope {

/// Sets its use, its block and its inner name.
void describeRow(DriftRow& row, Part::Kind kind);

bool fitsFilter(const DriftRow& row, const QString& filter);

/// Models first, then the captures in the order of the modules that they are called after, then the rest.
void arrangeParts(std::vector<const Part*>& parts, const RunState& newest, const Task& task);

} // namespace tensorscope
