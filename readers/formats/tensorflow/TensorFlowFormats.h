#pragma once

#include "readers/Format.h"

namespace tensorscope {

std::vector<Format> tensorFlowFormats();

} // namespace tensorscope
