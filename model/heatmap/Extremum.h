#pragma once

#include "model/tensor/Tensor.h"

namespace tensorscope {

/// The first is a NaN if there is one, else an infinity. The others are finite.
enum class Extremum { FirstNonFinite, Maximum, Minimum };

/// The index of that element: the first in C order, where several tie. None if there is no such element.
std::optional<Shape> findExtremum(const Tensor& tensor, Extremum extremum, const Task& task);

} // namespace tensorscope
