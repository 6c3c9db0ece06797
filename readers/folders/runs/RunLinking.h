#pragma once

#include "readers/folders/runs/PartGrouping.h"
#include "readers/folders/runs/RunPlan.h"

namespace tensorscope {

/// `wanted`, or with a number after it if one of `parts` has that name.
QString unusedPartName(const QString& wanted, const std::vector<Part>& parts);

/// The names of the folders in which the logs of a neighbouring experiment's folder may lie.
const QStringList& logFolderNames();

/// Gives each part to a run, under a name that is unique there. `plans` holds the runs that have logs, and
/// gains one for each folder whose checkpoints could go with several of them, or with none.
/// Gives the run that each home went to.
std::map<QString, QString> linkParts(std::vector<PlacedPart> parts, RunPlans& plans);

} // namespace tensorscope
