#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// The formats, read with what Hugging Face's libraries save beside a model: quantized weights are the
/// weights that they encode, and a PEFT adapter says how it is merged. Not for a shard, whose scales may lie
/// in another.
std::vector<Format> asPretrained(std::vector<Format> formats);

} // namespace tensorscope
