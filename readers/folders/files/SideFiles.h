#pragma once

#include "model/core/Properties.h"
#include "model/tensor/ByteSource.h"

// The files in which a run's settings lie beside its logs and checkpoints.
namespace tensorscope {

/// Where two give the same setting, the earlier one wins.
const QStringList& sideFileNames();

/// YAML or JSON, whose nested keys are joined with `.`; lines of `name = value`, or a Python namespace; or
/// Trainer's arguments. Errors name the file.
Properties readSideFile(const ByteRange& file);

} // namespace tensorscope
