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
/// Also as joblib writes it, and compressed.
Format pickleFormat();

} // namespace tensorscope
