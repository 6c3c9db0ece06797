#include "readers/formats/tensorflow/TensorFlowFormats.h"

#include "readers/formats/tensorflow/checkpoint/CheckpointFormats.h"
#include "readers/formats/tensorflow/dumps/DumpFormats.h"
#include "readers/formats/tensorflow/events/EventTail.h"
#include "readers/formats/tensorflow/graph/GraphFile.h"
#include "readers/formats/tensorflow/projector/ProjectorConfig.h"

namespace tensorscope {

std::vector<Format> tensorFlowFormats()
{
    // A SavedModel claims the checkpoint inside it, and a checkpoint the graph beside it.
    return {tf::eventFormat(), tf::projectorFormat(), tf::savedModelFormat(),      tf::checkpointFormat(),
            tf::graphFormat(), tf::recordFormat(),    tf::serializedTensorFormat()};
}

} // namespace tensorscope
