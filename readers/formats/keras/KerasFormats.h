#pragma once

#include "readers/Format.h"

namespace tensorscope {

std::vector<Format> kerasFormats();

} // namespace tensorscope
