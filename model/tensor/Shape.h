#pragma once

#include <QString>

#include <cstdint>
#include <vector>

namespace tensorscope {

/// Sizes in C order. In a layer's or a node's shape, a size that cannot be known is `unknownSize`.
using Shape = std::vector<std::int64_t>;
inline constexpr std::int64_t unknownSize = -1;

/// Throws for a negative size, and past the limits on rank and elements.
std::int64_t elementCount(const Shape& shape);
/// In elements.
Shape cStrides(const Shape& shape);
Shape fortranStrides(const Shape& shape);
/// The index on each axis of the element at `flatIndex` in C order.
Shape unravel(std::int64_t flatIndex, const Shape& shape);
/// `[4, 8]`, `[?, 8]` or `[]`
QString shapeText(const Shape& shape);

/// `count` indexes on one axis: start, start + step, …. The step may be negative.
struct AxisRange {
    std::int64_t start = 0;
    std::int64_t count = 1;
    std::int64_t step = 1;

    bool operator==(const AxisRange&) const = default;
};

/// A range for every axis of a tensor.
using Region = std::vector<AxisRange>;

bool fitsAxis(const AxisRange& range, std::int64_t size);
Region wholeRegion(const Shape& shape);
Shape shapeOf(const Region& region);
/// The boxes that, one after another, hold the elements `first` … `first + count - 1` in C order.
std::vector<Region> regionsOfRun(const Shape& shape, std::int64_t first, std::int64_t count);

} // namespace tensorscope
