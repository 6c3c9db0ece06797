#pragma once

#include "model/health/CurveScan.h"
#include "model/health/Finding.h"

namespace tensorscope {

/// The scans of one run's curves, by tag.
using CurveScans = std::map<QString, CurveScan>;

/// NaNs, explosions, spikes and restarts, with those that happen together folded into one.
std::vector<Finding> curveFindings(const RunEntry& run, CurveScans& scans, const Task& task = {});

} // namespace tensorscope
