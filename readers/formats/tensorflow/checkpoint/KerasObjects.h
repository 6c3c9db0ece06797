#pragma once

#include "model/tensor/ByteSource.h"
#include "readers/formats/tensorflow/checkpoint/ObjectGraph.h"

namespace tensorscope::tf {

/// Fills in the layers of a SavedModel that Keras wrote. Keras describes its objects in `keras_metadata.pb`,
/// or before TensorFlow 2.5 in `saved`; `metadataFile` is then empty.
void addKerasLayers(Catalog& catalog, const ObjectGraph& graph, const pb::SavedObjectGraph& saved,
                    const ByteRange& metadataFile, const Task& task);

} // namespace tensorscope::tf
