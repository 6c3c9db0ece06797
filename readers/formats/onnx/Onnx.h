#pragma once

#include "readers/Format.h"

namespace tensorscope {

Format onnxFormat();
/// One tensor by itself, such as `input_0.pb` among a model's test data.
Format onnxTensorFormat();

} // namespace tensorscope
