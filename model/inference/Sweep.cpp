#include "model/inference/Sweep.h"

#include "model/core/Limits.h"

#include <algorithm>

namespace tensorscope::inference {
namespace {

std::int64_t dividedUp(std::int64_t value, std::int64_t divisor)
{
    return value <= 0 ? 0 : (value + divisor - 1) / divisor;
}

std::int64_t windowSetting(const Integers& list, std::size_t axis, std::size_t axes)
{
    if (list.empty())
        return 1;
    if (list.size() != axes || list[axis] < 1 || list[axis] > limits::elements)
        throw Error(Text::tr("%1 is no size, stride or dilation for a window over %2 axes")
                        .arg(shapeText(list), QString::number(axes)));
    return list[axis];
}

} // namespace

Sweep::Sweep(const Shape& shape, const Shape& windowSize, const Window& window)
{
    const std::size_t axes = windowSize.size();
    const bool isExplicit = window.padding == Padding::Explicit;
    if (axes < 1 || axes > spatialAxes || shape.size() != axes + 2
        || (isExplicit && window.margins.size() != axes))
        throw Error(Text::tr("a window of %1 cannot move over the shape %2")
                        .arg(shapeText(windowSize), shapeText(shape)));
    elementCount(windowSize);

    m_places = {shape.front()};
    for (std::size_t index = 0; index < axes; ++index) {
        Axis& axis = m_axes[spatialAxes - axes + index];
        axis.size = shape[index + 1];
        axis.taps = windowSetting(windowSize, index, axes);
        axis.stride = windowSetting(window.strides, index, axes);
        axis.dilation = windowSetting(window.dilations, index, axes);
        axis.fit(window.padding, isExplicit ? window.margins[index] : Margin());
        if (axis.places == 0)
            throw Error(Text::tr("the shape %1 is too small for a window of %2")
                            .arg(shapeText(shape), shapeText(windowSize)));
        m_places.push_back(axis.places);
    }
}

Shape Sweep::resultShape(std::int64_t channels) const
{
    Shape shape = m_places;
    shape.push_back(channels);
    return shape;
}

void Sweep::Axis::fit(Padding padding, Margin margin)
{
    if (size == unknownSize) {
        places = unknownSize;
        return;
    }
    const std::int64_t span = sizeProduct(taps - 1, dilation) + 1;
    if (padding == Padding::Same) {
        const std::int64_t total =
            std::max<std::int64_t>(0, (dividedUp(size, stride) - 1) * stride + span - size);
        margin = {total / 2, total - total / 2};
    } else if (padding == Padding::Causal) {
        margin = {span - 1, 0};
    }
    before = margin.before;
    places = dividedUp(sizeSum(sizeSum(size, margin.before), margin.after) - span + 1, stride);
}

Sweep::Reach Sweep::Axis::reachAt(std::int64_t place) const
{
    const std::int64_t origin = place * stride - before;
    return {origin, dividedUp(-origin, dilation), std::min(taps, dividedUp(size - origin, dilation))};
}

} // namespace tensorscope::inference
