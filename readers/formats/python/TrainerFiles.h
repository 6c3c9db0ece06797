#pragma once

#include "readers/Format.h"

// What PyTorch's trainers pickle about a training.
namespace tensorscope {

/// The `global_step` of a checkpoint of Lightning's, from its first bytes; nothing for any other file.
Properties lightningHeader(const Probe& probe);

/// The settings in Hugging Face's `training_args.bin`, under their own names.
Properties readTrainingArguments(const ByteRange& file);

} // namespace tensorscope
