#pragma once

#include "readers/Format.h"

namespace tensorscope {

Format tfliteFormat();

} // namespace tensorscope
