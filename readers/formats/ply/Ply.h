#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// A PLY file of 3D Gaussians, which is a model.
Format splatPlyFormat();
/// Any other, such as a mesh. In a folder it is left alone.
Format plyFormat();

} // namespace tensorscope
