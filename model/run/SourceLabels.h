#pragma once

#include "model/run/Snapshot.h"

namespace tensorscope {

/// What people see each source called: its name, or where several have one file name, as much of their paths
/// as tells them apart. `base/model.safetensors` is then beside `tuned/model.safetensors`.
QStringList sourceLabels(const std::vector<SourceSpec>& sources);
QStringList sourceLabels(const Snapshot& snapshot);

} // namespace tensorscope
