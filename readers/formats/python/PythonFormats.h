#pragma once

#include "readers/Format.h"

namespace tensorscope {

Format npyFormat();
/// An `.npy` that holds pickled objects, which is how the original NeRF saves its weights.
Format objectNpyFormat();
Format npzFormat();

/// The zip archives of `torch.save` and TorchScript.
Format torchFormat();
Format legacyTorchFormat();
/// The zip archives of `model.save`. Their stored step is `num_timesteps`.
Format stableBaselinesFormat();
/// Also as joblib writes it, and compressed.
Format pickleFormat();

} // namespace tensorscope
