#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// PNG and JPEG files, for inputs to a model. It is not in the registry: a folder of pictures is a data set.
Format pictureFormat();

/// A PNG, a JPEG or a GIF's first frame as uint8 [H, W, C], upright as its EXIF data says.
/// C is 1 for grey, 3 for RGB, 4 for RGBA.
Tensor decodePicture(const ByteRange& bytes);

} // namespace tensorscope
