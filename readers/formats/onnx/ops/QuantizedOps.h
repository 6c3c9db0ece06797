#pragma once

#include "readers/formats/onnx/ops/Op.h"

namespace tensorscope::onnx {

/// A scale or a zero point, so that it broadcasts: there is one in all, or one for each index of the axis.
Array spreadAlong(const Array& parameter, const Array& x, std::int64_t axis);
/// Less its zero point, as float64, in which the sums of products are exact.
Array centred(const Array& x, const std::optional<Array>& zero, std::int64_t axis);

} // namespace tensorscope::onnx
