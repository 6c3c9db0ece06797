#include "readers/keras/KerasFormats.h"

namespace tensorscope {

std::vector<Format> kerasFormats()
{
    return {};
}

} // namespace tensorscope
