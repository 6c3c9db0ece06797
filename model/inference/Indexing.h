#pragma once

#include "model/inference/Array.h"

// Reading and writing elements by their indexes. Here a negative index counts from the end, and one that
// lies outside throws.
namespace tensorscope::inference {

/// take(), with negative indexes allowed.
Array gather(const Array& x, const Array& indexes, std::int64_t axis);
/// `result[i, j] = x[i, indexes[i, j]]` for axis 1: `torch.gather`, and ONNX's GatherElements.
Array gatherElements(const Array& x, const Array& indexes, std::int64_t axis);
/// The last axis of `indexes` holds coordinates for the axes of `x` that follow the `batchAxes` which the
/// two share: GatherND.
Array gatherAt(const Array& x, const Array& indexes, std::int64_t batchAxes = 0);

/// What an update does to the value that it lands on.
enum class Update { Replace, Add, Multiply, Max, Min };

/// A copy of `x`, updated where gatherElements() would read. `updates` has the shape of `indexes`.
Array scatterElements(const Array& x, const Array& indexes, const Array& updates, std::int64_t axis,
                      Update update = Update::Replace);
/// The same for gatherAt(), to whose result's shape `updates` broadcasts.
Array scatterAt(const Array& x, const Array& indexes, const Array& updates, Update update = Update::Replace);

/// The coordinates of the values that are not 0, as int64 `[rank, count]`.
Array nonZero(const Array& x);

} // namespace tensorscope::inference
