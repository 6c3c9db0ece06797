#pragma once

#include "readers/Format.h"

namespace tensorscope {

Format flaxFormat();

} // namespace tensorscope
