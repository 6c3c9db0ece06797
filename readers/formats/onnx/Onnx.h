#pragma once

#include "readers/Format.h"

namespace tensorscope {

Format onnxFormat();

} // namespace tensorscope
