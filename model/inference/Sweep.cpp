#include "model/inference/Sweep.h"

#include "model/core/Limits.h"
#include "model/inference/Blocks.h"

#include <algorithm>

namespace tensorscope::inference {
namespace {

template <class T>
void copyEvery(std::int64_t step, const T* from, std::int64_t count, T* to)
{
    if (step == 1) {
        std::copy_n(from, count, to);
        return;
    }
    for (std::int64_t index = 0; index < count; ++index)
        to[index] = from[index * step];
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

bool Sweep::isPointwise() const
{
    return std::ranges::all_of(m_axes, [](const Axis& axis) {
        return axis.taps == 1 && axis.stride == 1 && axis.before == 0 && axis.places == axis.size;
    });
}

template <class T>
void Sweep::gatherTaps(const T* channel, std::int64_t first, std::int64_t count, T outside, T* out) const
{
    const auto& [depth, height, width] = m_axes;
    std::fill_n(out, depth.taps * height.taps * width.taps * count, outside);
    for (std::int64_t x = 0; x < width.taps; ++x) {
        // On each line, the places from `low` to `high` have this tap on the array.
        const std::int64_t shift = x * width.dilation - width.before;
        const std::int64_t low = Blocks::dividedUp(-shift, width.stride);
        const std::int64_t high = std::min(width.places, Blocks::dividedUp(width.size - shift, width.stride));
        std::int64_t line = first / width.places;
        for (std::int64_t start = line * width.places; start < first + count; start += width.places, ++line) {
            const std::int64_t begin = std::max(low, first - start);
            const std::int64_t end = std::min(high, first + count - start);
            const std::int64_t slice = depth.places == 1 ? 0 : line / height.places;
            for (std::int64_t z = 0; z < depth.taps && begin < end; ++z) {
                const std::int64_t plane = slice * depth.stride - depth.before + z * depth.dilation;
                for (std::int64_t y = 0; y < height.taps && plane >= 0 && plane < depth.size; ++y) {
                    const std::int64_t row =
                        (line - slice * height.places) * height.stride - height.before + y * height.dilation;
                    if (row < 0 || row >= height.size)
                        continue;
                    const T* const from =
                        channel + (plane * height.size + row) * width.size + begin * width.stride + shift;
                    T* const to =
                        out + ((z * height.taps + y) * width.taps + x) * count + start + begin - first;
                    copyEvery(width.stride, from, end - begin, to);
                }
            }
        }
    }
}

template void Sweep::gatherTaps(const float*, std::int64_t, std::int64_t, float, float*) const;
template void Sweep::gatherTaps(const double*, std::int64_t, std::int64_t, double, double*) const;

void Sweep::Axis::fit(Padding padding, Margin margin)
{
    if (size == unknownSize) {
        places = unknownSize;
        return;
    }
    const std::int64_t span = sizeProduct(taps - 1, dilation) + 1;
    if (padding == Padding::Same) {
        const std::int64_t total =
            std::max<std::int64_t>(0, (Blocks::dividedUp(size, stride) - 1) * stride + span - size);
        margin = {total / 2, total - total / 2};
    } else if (padding == Padding::Causal) {
        margin = {span - 1, 0};
    }
    before = margin.before;
    places = Blocks::dividedUp(sizeSum(sizeSum(size, margin.before), margin.after) - span + 1, stride);
}

Sweep::Reach Sweep::Axis::reachAt(std::int64_t place) const
{
    const std::int64_t origin = place * stride - before;
    return {origin, Blocks::dividedUp(-origin, dilation),
            std::min(taps, Blocks::dividedUp(size - origin, dilation))};
}

} // namespace tensorscope::inference
