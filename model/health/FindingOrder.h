#pragma once

#include "model/health/Finding.h"
#include "model/spec/Workspace.h"

namespace tensorscope {

/// Worst first; then by training, in the order given; and within one training, a cause before its effects.
void sortFindings(std::vector<Finding>& findings, const Snapshot& snapshot, const Workspace& workspace,
                  const Task& task);

} // namespace tensorscope
