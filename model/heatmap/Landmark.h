#pragma once

#include "model/tensor/Tensor.h"

namespace tensorscope {

/// The first is a NaN if there is one, else an infinity. The others are finite.
enum class Landmark { FirstNonFinite, Maximum, Minimum };

/// The index of that element: the first in C order, where several tie. None if there is no such element.
std::optional<Shape> findLandmark(const Tensor& tensor, Landmark landmark, const Task& task);

} // namespace tensorscope
