#include "readers/tensorflow/TensorFlowFormats.h"

#include "readers/tensorflow/events/EventTail.h"

namespace tensorscope {

std::vector<Format> tensorFlowFormats()
{
    return {tf::eventFormat()};
}

} // namespace tensorscope
