#pragma once

#include "model/tensor/Shape.h"

#include <cstddef>
#include <functional>

namespace tensorscope {

/// Copies `count` consecutive stored elements, beginning with element `first`, to `out`.
using FetchRun = std::function<void(std::int64_t first, std::int64_t count, std::byte* out)>;

/// Copies a region of a strided array to `out` in C order. It fetches in storage order, and joins runs
/// that lie close together, so that a column or one channel costs few reads and little memory.
void gatherRegion(const Region& region, const Shape& strides, int elementBytes, const FetchRun& fetch,
                  std::byte* out);

} // namespace tensorscope
