#pragma once

#include "readers/FolderCheckpoint.h"

// PyTorch's checkpoints of which each rank saves a share.
namespace tensorscope {

/// `torch.distributed.checkpoint`, as FSDP and tensor parallelism use it.
FolderCheckpointFormat distributedCheckpointFormat();
/// ZeRO stages 1, 2 and 3.
FolderCheckpointFormat deepSpeedFormat();

} // namespace tensorscope
