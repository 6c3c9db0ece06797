#pragma once

#include "model/catalog/Catalog.h"
#include "model/tensor/ByteSource.h"
#include "readers/containers/io/Location.h"

namespace tensorscope::onnx {

struct ModelFiles {
    Location folder;
    ByteRange model;
    /// The files of external data that have been opened, by the name that the model gives.
    QHash<QString, ByteRange> external;
};

class TensorMessage;

/// A tensor of the model's outline. Its values stay in that file, or in the one beside it.
Tensor tensorOf(const TensorMessage& message, ModelFiles& files);
/// Lists it even if it cannot be read.
void addTensor(Catalog& catalog, const QString& name, const TensorMessage& message, ModelFiles& files);

} // namespace tensorscope::onnx
