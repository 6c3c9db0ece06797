#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// Hugging Face's `model-00001-of-00002.safetensors` and the like, with or without their `.index.json`, as
/// one model. A shard may be in any of `shardFormats`.
Format shardedModelFormat(std::vector<Format> shardFormats);

} // namespace tensorscope
