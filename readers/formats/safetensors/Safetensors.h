#pragma once

#include "readers/Format.h"

namespace tensorscope {

Format safetensorsFormat();

} // namespace tensorscope
