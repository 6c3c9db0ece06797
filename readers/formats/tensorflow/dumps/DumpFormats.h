#pragma once

#include "readers/Format.h"

#include <string_view>

namespace tensorscope::tf {

/// What `tf.io.serialize_tensor` gives.
Format serializedTensorFormat();
/// Records of such tensors, or of Examples, perhaps gzipped.
Format recordFormat();

/// Whether a message of `size` bytes that begins with `head` is a TensorProto. It is strict, as ONNX models
/// and SavedModels begin much alike.
bool isSerializedTensor(std::string_view head, std::int64_t size);

} // namespace tensorscope::tf
