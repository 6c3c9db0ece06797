#include "readers/tensorflow/TensorFlowFormats.h"

#include "readers/tensorflow/checkpoint/CheckpointFormats.h"
#include "readers/tensorflow/dumps/DumpFormats.h"
#include "readers/tensorflow/events/EventTail.h"
#include "readers/tensorflow/graph/GraphFile.h"

namespace tensorscope {

std::vector<Format> tensorFlowFormats()
{
    // A SavedModel claims the checkpoint inside it, and a checkpoint the graph beside it.
    return {tf::eventFormat(), tf::savedModelFormat(), tf::checkpointFormat(),
            tf::graphFormat(), tf::recordFormat(),     tf::serializedTensorFormat()};
}

} // namespace tensorscope
