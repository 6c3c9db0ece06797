#pragma once

#include "readers/Format.h"

namespace tensorscope {

Format ggufFormat();

} // namespace tensorscope
