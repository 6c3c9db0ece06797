#pragma once

#include "readers/Format.h"

namespace tensorscope::keras {

/// Keras 3's `model.weights.json` and its `model_00000.weights.h5`, … as one model. A file that is only named
/// like a shard, as ModelCheckpoint's `{epoch:05d}` gives, is read as `whole`.
Format shardedWeightsFormat(Format whole);

} // namespace tensorscope::keras
