#pragma once

#include "readers/formats/onnx/ops/Op.h"

// A *narrow* type is a float of 8 bits or fewer, or an integer of fewer than 8. An Array holds its values as
// float32 or int8, so the translation keeps track of the type.
namespace tensorscope::onnx {

/// Of ONNX's number for it.
std::optional<DType> dtypeNumbered(std::int64_t number);
/// The type that an attribute gives by its number, where that is not 0.
std::optional<DType> typeAttribute(const inference::Arguments& attributes, const QString& name);

std::optional<DType> ifNarrow(std::optional<DType> dtype);
/// That of the op's first output. Throws if the op would compute with a narrow input as with a wide one.
std::optional<DType> narrowOutputOf(const Op& op);

/// cast(), to narrow types as well. Past its largest value, a narrow float either stays there or becomes
/// infinite or NaN.
Array convertedTo(const Array& x, DType dtype, bool saturates);
/// Rounds to the nearest value of the type, and stays within its range.
Array saturatedTo(const Array& x, DType dtype);

} // namespace tensorscope::onnx
