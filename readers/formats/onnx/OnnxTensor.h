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

/// Of ONNX's number for it.
std::optional<DType> dtypeNumbered(int number);

/// Adds a tensor of an outline of `file`. Its values stay in that file, or in the one beside it.
void addTensor(Catalog& catalog, const QString& name, const TensorMessage& message, ModelFiles& files);

} // namespace tensorscope::onnx
