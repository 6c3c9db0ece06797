#pragma once

#include "readers/folders/runs/RunPlan.h"

// Makes one run of the folders that one training wrote its logs into.
namespace tensorscope {

/// The runs of `folders` become the run `target`, unless two of them would each give the same curves: both
/// have events, or tables of one name.
void joinRuns(const QString& target, const QStringList& folders, RunPlans& plans);

/// Takes the console logs out of every run that has a better log in or under its folder, and gives them. A
/// run that had no other log goes with them.
std::vector<PassedOver> removeNeedlessConsoleLogs(RunPlans& plans);

} // namespace tensorscope
