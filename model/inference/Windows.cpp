#include "model/inference/Windows.h"

#include "model/core/Parallel.h"
#include "model/inference/Algebra.h"
#include "model/inference/Blocks.h"
#include "model/inference/Sweep.h"

#include <algorithm>
#include <cmath>

namespace tensorscope::inference {
namespace {

/// Places are worked on in blocks of about this many values, which stay in the cache.
constexpr std::int64_t blockValues = 1 << 18;

Array toChannelsLast(const Array& x, const Window& window)
{
    return window.isChannelsFirst ? moveAxis(x, 1, -1) : x;
}

Array fromChannelsLast(const Array& x, const Window& window)
{
    return window.isChannelsFirst ? moveAxis(x, -1, 1) : x;
}

Shape windowSizeOf(const Array& kernel)
{
    return {kernel.shape().begin(), kernel.shape().begin() + kernel.axis(-2)};
}

std::int64_t placesInBlock(std::int64_t valuesEach)
{
    return std::clamp<std::int64_t>(blockValues / std::max<std::int64_t>(valuesEach, 1), 16, 1024);
}

/// Makes a sweep's result on all cores: `fill(place, out)` writes one place's channels, which begin as 0.
template <class T, class Fill>
Array sweptByPlace(const Sweep& sweep, std::int64_t channels, DType dtype, const Task& task, Fill fill)
{
    const Shape shape = sweep.resultShape(channels);
    std::vector<T> values = valuesFor<T>(shape);
    const Blocks blocks(sweep.placeCount(), placesInBlock(channels));
    parallelFor(blocks.count(), task, [&](std::int64_t block) {
        const std::int64_t end = blocks.first(block) + blocks.size(block);
        for (std::int64_t place = blocks.first(block); place < end; ++place)
            fill(place, values.data() + place * channels);
    });
    return {shape, std::move(values), dtype};
}

template <class T>
Array largestIn(const Sweep& sweep, const Array& input, const Task& task)
{
    const std::int64_t channels = input.sizeOf(-1);
    const T* const pixels = input.values<T>().data();
    using Limits = std::numeric_limits<T>;
    return sweptByPlace<T>(sweep, channels, input.dtype(), task, [&](std::int64_t place, T* out) {
        std::fill_n(out, channels, Limits::has_infinity ? -Limits::infinity() : Limits::lowest());
        sweep.forEachTap(place, [&](std::int64_t, std::int64_t pixel) {
            for (std::int64_t channel = 0; channel < channels; ++channel) {
                const T value = pixels[pixel * channels + channel];
                out[channel] = std::isnan(value) ? value : std::max(out[channel], value);
            }
        });
    });
}

/// The same where the channels come first, without moving them.
Array largestInChannels(const Sweep& sweep, const Array& x, std::int64_t taps, const Shape& shape,
                        const Task& task)
{
    const AxisSplit planes(shape, 1);
    const std::int64_t pixels = AxisSplit(x.shape(), 1).inner;
    const float* const input = x.values<float>().data();
    Buffer<float> values(shape);
    parallelFor(planes.outer * planes.size, task, [&](std::int64_t plane) {
        const Blocks blocks = blocksOfRows(planes.inner, taps);
        const Buffer<float> seen({taps, blocks.size(0)});
        for (std::int64_t block = 0; block < blocks.count(); ++block) {
            const std::int64_t count = blocks.size(block);
            sweep.gatherTaps(input + plane * pixels, blocks.first(block), count,
                             -std::numeric_limits<float>::infinity(), seen.data());
            float* const out = values.data() + plane * planes.inner + blocks.first(block);
            std::copy_n(seen.data(), count, out);
            for (std::int64_t tap = 1; tap < taps; ++tap) {
                std::transform(out, out + count, seen.data() + tap * count, out,
                               [](float largest, float value) {
                                   return largest < value || std::isnan(value) ? value : largest;
                               });
            }
        }
    });
    return {shape, std::move(values), x.dtype()};
}

template <class T>
Array averageIn(const Sweep& sweep, const Array& input, const Task& task)
{
    const std::int64_t channels = input.sizeOf(-1);
    const T* const pixels = input.values<T>().data();
    return sweptByPlace<T>(sweep, channels, input.dtype(), task, [&](std::int64_t place, T* out) {
        std::int64_t count = 0;
        sweep.forEachTap(place, [&](std::int64_t, std::int64_t pixel) {
            ++count;
            for (std::int64_t channel = 0; channel < channels; ++channel)
                out[channel] += pixels[pixel * channels + channel];
        });
        for (std::int64_t channel = 0; channel < channels; ++channel)
            out[channel] /= T(count);
    });
}

} // namespace

Array convolveDepthwise(const Array& x, const Array& kernel, const Window& window, const Task& task)
{
    const DType dtype = commonType(x.dtype(), kernel.dtype());
    const Array input = toChannelsLast(cast(x, dtype), window);
    const Sweep sweep(input.shape(), windowSizeOf(kernel), window);
    const std::int64_t channels = kernel.sizeOf(-2);
    const std::int64_t multiplier = kernel.sizeOf(-1);
    const std::int64_t filters = sizeProduct(channels, multiplier);
    requireFit(sizesAgree(input.sizeOf(-1), channels), x.shape(), kernel.shape());
    if (x.isOutline() || kernel.isOutline())
        return fromChannelsLast(Array::outline(sweep.resultShape(filters)), window);

    // With each channel repeated for its filters, the innermost loop is a plain product.
    Shape repeatedShape = input.shape();
    repeatedShape.push_back(multiplier);
    const Array repeated = broadcastTo(expandDims(input, -1), repeatedShape);
    const Array typedKernel = cast(kernel, dtype);
    const Array result = dispatchFloat(dtype, [&]<class T>(T) {
        const T* const pixels = repeated.values<T>().data();
        const T* const weights = typedKernel.values<T>().data();
        return sweptByPlace<T>(sweep, filters, dtype, task, [&](std::int64_t place, T* out) {
            sweep.forEachTap(place, [&](std::int64_t tap, std::int64_t pixel) {
                for (std::int64_t filter = 0; filter < filters; ++filter)
                    out[filter] += pixels[pixel * filters + filter] * weights[tap * filters + filter];
            });
        });
    });
    return fromChannelsLast(result, window);
}

Array convolveTransposed(const Array& x, const Array& kernel, const Window& window, const Shape& sizes,
                         const Task& task)
{
    const Array input = toChannelsLast(x, window);
    const std::int64_t filters = kernel.sizeOf(-2);
    const std::int64_t channels = kernel.sizeOf(-1);
    Shape shape = sizes;
    shape.insert(shape.begin(), input.sizeOf(0));
    shape.push_back(filters);
    const Array outline = Array::outline(shape);
    const Sweep sweep(shape, windowSizeOf(kernel), window);
    if (x.isOutline() || kernel.isOutline())
        return fromChannelsLast(outline, window);
    requireFit(sweep.resultShape(channels) == input.shape(), x.shape(), shape);

    // Each input pixel gives a patch, which is added to the output. Patches overlap, so one thread does it.
    const DType dtype = commonType(x.dtype(), kernel.dtype());
    const std::int64_t patch = elementCount(windowSizeOf(kernel)) * filters;
    const Array weights = transpose(cast(kernel, fullPrecision(dtype)).withShape({patch, channels}), {1, 0});
    const Array rows = input.withShape({sweep.placeCount(), channels});
    const std::int64_t block = placesInBlock(patch) * coreCount();
    const Array result = dispatchFloat(dtype, [&]<class T>(T) {
        std::vector<T> values = valuesFor<T>(shape);
        for (std::int64_t first = 0; first < sweep.placeCount(); first += block) {
            const std::int64_t count = std::min(block, sweep.placeCount() - first);
            const Array patches = matMul(slice(rows, 0, first, count), weights, task);
            for (std::int64_t place = 0; place < count; ++place) {
                const T* const source = patches.values<T>().data() + place * patch;
                sweep.forEachTap(first + place, [&](std::int64_t tap, std::int64_t pixel) {
                    for (std::int64_t filter = 0; filter < filters; ++filter)
                        values[pixel * filters + filter] += source[tap * filters + filter];
                });
            }
        }
        return Array(shape, std::move(values), dtype);
    });
    return fromChannelsLast(result, window);
}

Array pool(Pooling pooling, const Array& x, const Shape& size, const Window& window, const Task& task)
{
    const Shape lastShape = toChannelsLast(Array::outline(x.shape()), window).shape();
    const Sweep sweep(lastShape, size, window);
    Array outline = fromChannelsLast(Array::outline(sweep.resultShape(lastShape.back())), window);
    if (x.isOutline())
        return outline;
    // A window that is larger than the array would mostly gather padding.
    if (window.isChannelsFirst && pooling == Pooling::Max && x.dtype() == DType::Float32
        && elementCount(size) <= AxisSplit(x.shape(), 1).inner)
        return largestInChannels(sweep, x, elementCount(size), outline.shape(), task);

    const Array input = toChannelsLast(x, window);
    const Array pooled =
        pooling == Pooling::Max
            ? dispatch(x.dtype(), [&]<class T>(T) { return largestIn<T>(sweep, input, task); })
            : dispatchFloat(x.dtype(), [&]<class T>(T) { return averageIn<T>(sweep, input, task); });
    return fromChannelsLast(pooled, window);
}

} // namespace tensorscope::inference
