#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// The `meta.yaml` of a run in `mlruns`, which stands for the `metrics`, `params` and `tags` beside it; or
/// that of a logged model, which names its run.
Format mlflowRunFormat();
/// `mlflow.db`
Format mlflowDatabaseFormat();

} // namespace tensorscope
