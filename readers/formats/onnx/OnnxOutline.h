#pragma once

#include "model/core/Task.h"
#include "model/tensor/ByteSource.h"

#include <string>

namespace tensorscope::onnx {

/// Whether the fields at the start are those of a model, up to its graph. There is no signature.
bool beginsAsModel(const ByteRange& bytes);

/// The serialized model without its tensors' values, which Protobuf would copy into memory. Each tensor
/// says instead where they lie; see onnx.proto.
std::string outlineOfModel(const ByteRange& bytes, const Task& task);
/// The same for a file of one tensor.
std::string outlineOfTensor(const ByteRange& bytes, const Task& task);

} // namespace tensorscope::onnx
