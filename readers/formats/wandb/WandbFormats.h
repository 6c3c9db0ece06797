#pragma once

#include "readers/Format.h"

// The files of Weights & Biases.
namespace tensorscope {

/// `run-<id>.wandb`
Format wandbFormat();
/// `wandb-history.jsonl` and `wandb-events.jsonl`, from before version 0.10.
Format wandbJsonFormat();

} // namespace tensorscope
