#include "readers/tensorflow/TensorFlowFormats.h"

namespace tensorscope {

std::vector<Format> tensorFlowFormats()
{
    return {};
}

} // namespace tensorscope
