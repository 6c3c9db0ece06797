#include "model/core/Limits.h"
#include "model/inference/ShapeOperations.h"

#include <algorithm>

namespace tensorscope::inference {
namespace {

constexpr std::int64_t mostParts = 1 << 16;

AxisRange rangeOf(const Subscript& item, std::int64_t size)
{
    if (item.step == 0)
        throw Error(Text::tr("a slice has a step of 0"));
    if (size == unknownSize)
        return {0, unknownSize};

    const std::int64_t step = std::clamp(item.step, -limits::elements, limits::elements);
    const std::int64_t low = step > 0 ? 0 : -1;
    const std::int64_t high = step > 0 ? size : size - 1;
    const auto bound = [&](std::optional<std::int64_t> given, std::int64_t otherwise) {
        return given ? std::clamp(*given < 0 ? *given + size : *given, low, high) : otherwise;
    };
    const std::int64_t start = bound(item.start, step > 0 ? low : high);
    const std::int64_t stop = bound(item.stop, step > 0 ? high : low);
    const std::int64_t length = std::max<std::int64_t>(0, step > 0 ? stop - start : start - stop);
    return {start, (length + std::abs(step) - 1) / std::abs(step), step};
}

Error unevenSplit(const Array& x, std::int64_t axis, const QString& parts)
{
    return Error(
        Text::tr("axis %1 of %2 cannot be split into %3").arg(axis).arg(shapeText(x.shape()), parts));
}

} // namespace

Array subscript(const Array& x, const std::vector<Subscript>& subscripts)
{
    using Kind = Subscript::Kind;
    const std::int64_t named = std::ranges::count(subscripts, Kind::Range, &Subscript::kind)
                             + std::ranges::count(subscripts, Kind::Single, &Subscript::kind);
    if (named > x.rank())
        throw Error(Text::tr("it has more indexes than the shape %1 has axes").arg(shapeText(x.shape())));

    Region region = wholeRegion(x.shape());
    Shape shape;
    std::size_t axis = 0;
    std::int64_t unnamed = x.rank() - named;
    const auto keepUnnamed = [&] {
        for (; unnamed > 0; --unnamed)
            shape.push_back(x.shape()[axis++]);
    };
    for (const Subscript& item : subscripts) {
        if (item.kind == Kind::Ellipsis) {
            keepUnnamed();
        } else if (item.kind == Kind::NewAxis) {
            shape.push_back(1);
        } else if (item.kind == Kind::Single) {
            const std::int64_t index = item.start.value_or(0);
            region[axis] = {index < 0 ? index + std::max<std::int64_t>(x.shape()[axis], 0) : index, 1};
            ++axis;
        } else {
            region[axis] = rangeOf(item, x.shape()[axis]);
            shape.push_back(region[axis++].count);
        }
    }
    keepUnnamed();
    return cutOut(x, region).withShape(shape);
}

Array slice(const Array& x, std::int64_t axis, std::int64_t start, std::int64_t count)
{
    if (start < 0)
        throw Error(Text::tr("the slice lies outside the shape %1").arg(shapeText(x.shape())));
    Region region = wholeRegion(x.shape());
    region[x.axis(axis)] = {start, count == -1 ? sizeSum(x.sizeOf(axis), -start) : count};
    return cutOut(x, region);
}

Arrays split(const Array& x, std::int64_t axis, Integers sizes)
{
    const std::int64_t whole = x.sizeOf(axis);
    const std::int64_t open = std::ranges::count(sizes, -1);
    std::int64_t given = 0;
    for (const std::int64_t size : sizes)
        given = sizeSum(given, size == -1 ? 0 : sizeProduct(1, size));
    if (whole != unknownSize) {
        if (open > 1 || given > whole || (open == 0 && given != whole))
            throw unevenSplit(x, axis, shapeText(sizes));
        std::ranges::replace(sizes, -1, whole - given);
    }

    Arrays parts;
    std::int64_t start = 0;
    for (const std::int64_t size : sizes) {
        parts.push_back(slice(x, axis, start, size));
        start += std::max<std::int64_t>(size, 0);
    }
    return parts;
}

Arrays splitEvenly(const Array& x, std::int64_t axis, std::int64_t parts)
{
    const std::int64_t whole = x.sizeOf(axis);
    if (parts < 1 || parts > mostParts || (whole != unknownSize && whole % parts != 0))
        throw unevenSplit(x, axis, Text::tr("%1 equal parts").arg(parts));
    return split(x, axis, Integers(parts, whole == unknownSize ? -1 : whole / parts));
}

Arrays unstack(const Array& x, std::int64_t axis)
{
    Arrays parts = splitEvenly(x, axis, x.sizeOf(axis));
    for (Array& part : parts)
        part = squeeze(part, {axis});
    return parts;
}

} // namespace tensorscope::inference
