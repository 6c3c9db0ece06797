#pragma once

#include "model/catalog/Catalog.h"
#include "model/tensor/ByteSource.h"

namespace tensorscope::onnx {

class TensorMessage;

/// Of ONNX's number for it.
std::optional<DType> dtypeNumbered(int number);

/// Adds a tensor of an outline of `file`. Its values stay in that file, or in the one beside it.
void addTensor(Catalog& catalog, const QString& name, const TensorMessage& message, const ByteRange& file);

} // namespace tensorscope::onnx
