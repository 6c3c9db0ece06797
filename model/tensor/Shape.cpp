#include "model/tensor/Shape.h"

#include "model/core/Error.h"
#include "model/core/Limits.h"

#include <QStringList>

#include <algorithm>

namespace tensorscope {

std::int64_t elementCount(const Shape& shape)
{
    if (std::ssize(shape) > limits::rank)
        throw Error(Text::tr("a rank of %1 is past the limit of %2").arg(shape.size()).arg(limits::rank));

    // Empty axes are left out of the check, so that strides cannot overflow either.
    std::int64_t product = 1;
    for (const std::int64_t size : shape) {
        if (size < 0)
            throw Error(Text::tr("the shape %1 has a negative size").arg(shapeText(shape)));
        if (size > limits::elements / product)
            throw Error(Text::tr("the shape %1 is past the limit of 2^48 elements").arg(shapeText(shape)));
        product *= std::max<std::int64_t>(size, 1);
    }
    return std::ranges::count(shape, 0) > 0 ? 0 : product;
}

Shape cStrides(const Shape& shape)
{
    Shape strides = fortranStrides(Shape(shape.rbegin(), shape.rend()));
    std::ranges::reverse(strides);
    return strides;
}

Shape fortranStrides(const Shape& shape)
{
    elementCount(shape);
    Shape strides(shape.size(), 1);
    for (std::size_t axis = 1; axis < shape.size(); ++axis)
        strides[axis] = strides[axis - 1] * std::max<std::int64_t>(shape[axis - 1], 1);
    return strides;
}

Shape unravel(std::int64_t flatIndex, const Shape& shape)
{
    Shape index(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        const std::int64_t size = std::max<std::int64_t>(shape[axis], 1);
        index[axis] = flatIndex % size;
        flatIndex /= size;
    }
    return index;
}

QString shapeText(const Shape& shape)
{
    QStringList sizes;
    for (const std::int64_t size : shape)
        sizes << (size == unknownSize ? "?" : QString::number(size));
    return '[' + sizes.join(", ") + ']';
}

bool fitsAxis(const AxisRange& range, std::int64_t size)
{
    if (range.count == 0)
        return true;
    if (range.count < 0 || range.start < 0 || range.start >= size || range.step == 0)
        return false;
    const std::int64_t room = range.step > 0 ? size - 1 - range.start : -range.start;
    return range.count - 1 <= room / range.step;
}

Region wholeRegion(const Shape& shape)
{
    Region region;
    for (const std::int64_t size : shape)
        region.push_back({0, size});
    return region;
}

Shape shapeOf(const Region& region)
{
    Shape shape;
    for (const AxisRange& range : region)
        shape.push_back(range.count);
    return shape;
}

std::vector<Region> regionsOfRun(const Shape& shape, std::int64_t first, std::int64_t count)
{
    if (shape.empty())
        return std::vector<Region>(count);

    const Shape strides = cStrides(shape);
    std::vector<Region> regions;
    while (count > 0) {
        // The outermost axis of which at least one whole slice begins here.
        std::size_t axis = 0;
        while (first % strides[axis] != 0 || strides[axis] > count)
            ++axis;

        const Shape index = unravel(first, shape);
        Region region = wholeRegion(shape);
        for (std::size_t outer = 0; outer < axis; ++outer)
            region[outer] = {index[outer], 1};
        region[axis] = {index[axis], std::min(shape[axis] - index[axis], count / strides[axis])};

        const std::int64_t taken = region[axis].count * strides[axis];
        first += taken;
        count -= taken;
        regions.push_back(std::move(region));
    }
    return regions;
}

} // namespace tensorscope
