// A convolution is a matrix product: of the kernel, and the patches that its window sees at each place.

#include "model/inference/Algebra.h"
#include "model/inference/Blocks.h"
#include "model/inference/Sweep.h"

namespace tensorscope::inference {
namespace {

/// Patches are gathered for a block of places at a time, so that they stay in the cache.
Blocks blocksOfPlaces(std::int64_t places, std::int64_t patch, std::int64_t ways)
{
    constexpr std::int64_t patchValues = 1 << 17;
    return {places, std::clamp<std::int64_t>(patchValues / patch, 192, 1024), ways};
}

/// The sizes of one convolution. Its channels and filters are those of one group.
struct Convolution {
    Sweep sweep;
    std::int64_t taps;
    std::int64_t groups;
    std::int64_t channels;
    std::int64_t filters;

    std::int64_t patch() const { return taps * channels; }
    std::int64_t ways() const
    {
        return waysFor(double(sweep.placeCount()) * double(patch()) * double(filters * groups));
    }
};

/// 1 where the input's channels are not known.
std::int64_t groupsOf(std::int64_t channels, std::int64_t groupChannels, std::int64_t filters, const Array& x,
                      const Array& kernel)
{
    if (channels == unknownSize)
        return 1;
    const bool formsGroups = groupChannels > 0 && channels > 0 && channels % groupChannels == 0;
    requireFit(formsGroups && filters % (channels / groupChannels) == 0, x.shape(), kernel.shape());
    return channels / groupChannels;
}

/// With the channels last, each place's patch is a row.
template <class T>
void gatherRows(const Convolution& sizes, const T* pixels, std::int64_t first, std::int64_t count, T* rows)
{
    std::fill_n(rows, count * sizes.patch(), T(0));
    for (std::int64_t place = 0; place < count; ++place) {
        sizes.sweep.forEachTap(first + place, [&](std::int64_t tap, std::int64_t pixel) {
            std::copy_n(pixels + pixel * sizes.channels * sizes.groups, sizes.channels,
                        rows + place * sizes.patch() + tap * sizes.channels);
        });
    }
}

template <class T>
void convolveRows(const Convolution& sizes, const T* pixels, const Array& kernel, T* out, const Task& task)
{
    const std::int64_t places = sizes.sweep.placeCount();
    const std::int64_t patch = sizes.patch();
    const MatrixView<T> result{out, places, sizes.filters * sizes.groups};
    if (sizes.groups == 1 && sizes.sweep.isPointwise())
        return multiplyStreaming<T>({pixels, places, patch}, kernel, result, task);
    if (sizes.groups == 1 && places <= sizes.filters) {
        const Buffer<T> rows({places, patch});
        blocksOfRows(places, patch).forEach(task, [&](std::int64_t first, std::int64_t count) {
            gatherRows(sizes, pixels, first, count, rows.data() + first * patch);
        });
        return multiplyStreaming<T>({rows.data(), places, patch}, kernel, result, task);
    }

    const MatrixView<const T> weights{kernel.values<T>().data(), patch, result.columns};
    blocksOfPlaces(places, patch, sizes.ways()).forEach(task, [&](std::int64_t first, std::int64_t count) {
        const Buffer<T> rows({count, patch});
        for (std::int64_t group = 0; group < sizes.groups; ++group) {
            gatherRows(sizes, pixels + group * sizes.channels, first, count, rows.data());
            multiplyMatrices<T>(
                {rows.data(), count, patch}, weights.columnsFrom(group * sizes.filters, sizes.filters),
                result.rowsFrom(first, count).columnsFrom(group * sizes.filters, sizes.filters));
        }
    });
}

/// With the channels first, each place's patch is a column.
template <class T>
class ColumnConvolver {
public:
    ColumnConvolver(const Convolution& sizes, const Array& x, const Array& kernel, const T* bias, T* out)
        : m_sizes(sizes)
        , m_items(x.sizeOf(0))
        , m_places(sizes.sweep.placeCount() / m_items)
        , m_pixels(AxisSplit(x.shape(), 1).inner)
        , m_input(x.values<T>().data())
        , m_kernel(kernel)
        , m_bias(bias)
        , m_out(out)
    {
    }

    void run(const Task& task) const
    {
        if (m_items == 1 && m_sizes.groups == 1 && m_places <= m_sizes.filters)
            shareFilters(task);
        else
            sharePlaces(task);
    }

private:
    /// Late in a network the kernel is the larger factor, so each thread reads a part of it.
    void shareFilters(const Task& task) const
    {
        const std::int64_t patch = m_sizes.patch();
        const Buffer<T> room({m_sizes.sweep.isPointwise() ? 0 : patch, m_places});
        blocksOfRows(room.size() == 0 ? 0 : m_sizes.channels, m_sizes.taps * m_places)
            .forEach(task, [&](std::int64_t first, std::int64_t count) {
                columnsOf(first, count, 0, m_places, room.data() + first * m_sizes.taps * m_places);
            });
        const MatrixView<const T> columns{room.size() == 0 ? m_input : room.data(), patch, m_places};

        m_kernel.verify(task);
        Blocks(m_sizes.filters, std::max<std::int64_t>(streamedValues / 4 / patch, 128), m_sizes.ways())
            .forEach(task, [&](std::int64_t first, std::int64_t count) {
                const Buffer<T> weights({count, patch});
                multiply({m_kernel.valuesAt(first * patch, count * patch, weights.data()), count, patch},
                         columns, first, m_out + first * m_places);
            });
    }

    void sharePlaces(const Task& task) const
    {
        const std::int64_t patch = m_sizes.patch();
        const std::int64_t parts = m_items * m_sizes.groups;
        const T* const weights = m_kernel.values<T>().data();
        const Blocks blocks = blocksOfPlaces(m_places, patch, parts > 1 ? 1 : m_sizes.ways());
        parallelFor(parts * blocks.count(), task, [&](std::int64_t job) {
            const std::int64_t part = job / blocks.count();
            const std::int64_t first = blocks.first(job % blocks.count());
            const std::int64_t count = blocks.size(job % blocks.count());
            const std::int64_t filter = part % m_sizes.groups * m_sizes.filters;
            const Buffer<T> room({m_sizes.sweep.isPointwise() ? 0 : patch, count});
            multiply({weights + filter * patch, m_sizes.filters, patch},
                     columnsOf(part * m_sizes.channels, m_sizes.channels, first, count, room.data()), filter,
                     m_out + part * m_sizes.filters * m_places + first);
        });
    }

    /// Channels are counted through the batch.
    MatrixView<const T> columnsOf(std::int64_t firstChannel, std::int64_t channels, std::int64_t firstPlace,
                                  std::int64_t places, T* room) const
    {
        const T* const pixels = m_input + firstChannel * m_pixels;
        if (m_sizes.sweep.isPointwise())
            return {pixels + firstPlace, channels, places, m_pixels};
        for (std::int64_t channel = 0; channel < channels; ++channel)
            m_sizes.sweep.gatherTaps(pixels + channel * m_pixels, firstPlace, places, T(0),
                                     room + channel * m_sizes.taps * places);
        return {room, channels * m_sizes.taps, places};
    }

    void multiply(MatrixView<const T> weights, MatrixView<const T> columns, std::int64_t firstFilter,
                  T* out) const
    {
        for (std::int64_t filter = 0; m_bias && filter < weights.rows; ++filter)
            std::fill_n(out + filter * m_places, columns.columns, m_bias[firstFilter + filter]);
        multiplyMatrices<T>(weights, columns, {out, weights.rows, columns.columns, m_places},
                            {.adds = m_bias != nullptr});
    }

    const Convolution& m_sizes;
    std::int64_t m_items;
    /// Of one item.
    std::int64_t m_places;
    std::int64_t m_pixels;
    const T* m_input;
    const Array& m_kernel;
    const T* m_bias;
    T* m_out;
};

} // namespace

Array convolve(const Array& x, const Array& kernel, const Window& window, const Task& task)
{
    if (window.isChannelsFirst)
        return convolveChannelsFirst(x, moveAxis(moveAxis(kernel, -2, 0), -1, 0), std::nullopt, window, task);

    const Shape windowSize(kernel.shape().begin(), kernel.shape().begin() + kernel.axis(-2));
    const Sweep sweep(x.shape(), windowSize, window);
    const std::int64_t filters = kernel.sizeOf(-1);
    const std::int64_t groups = groupsOf(x.sizeOf(-1), kernel.sizeOf(-2), filters, x, kernel);
    const Shape shape = sweep.resultShape(filters);
    if (x.isOutline() || kernel.isOutline())
        return Array::outline(shape);

    const Convolution sizes{sweep, elementCount(windowSize), groups, kernel.sizeOf(-2), filters / groups};
    const DType dtype = commonType(x.dtype(), kernel.dtype());
    return dispatchFloat(dtype, [&]<class T>(T) {
        Buffer<T> values(shape);
        if (values.size() > 0)
            convolveRows(sizes, cast(x, dtype).values<T>().data(), cast(kernel, dtype), values.data(), task);
        return Array(shape, std::move(values), dtype);
    });
}

Array convolveChannelsFirst(const Array& x, const Array& kernel, const std::optional<Array>& bias,
                            const Window& window, const Task& task)
{
    const Shape windowSize(kernel.shape().begin() + kernel.axis(1) + 1, kernel.shape().end());
    const Sweep sweep(moveAxis(Array::outline(x.shape()), 1, -1).shape(), windowSize, window);
    const std::int64_t filters = kernel.sizeOf(0);
    const std::int64_t groups = groupsOf(x.sizeOf(1), kernel.sizeOf(1), filters, x, kernel);
    Array outline = moveAxis(Array::outline(sweep.resultShape(filters)), -1, 1);
    if (bias)
        requireFit(shapesAgree(bias->shape(), {filters}), bias->shape(), kernel.shape());
    if (x.isOutline() || kernel.isOutline() || (bias && bias->isOutline()))
        return outline;

    const Convolution sizes{sweep, elementCount(windowSize), groups, kernel.sizeOf(1), filters / groups};
    const Arrays typed = promoted({x, kernel, bias.value_or(x)});
    return dispatchFloat(typed[0].dtype(), [&]<class T>(T) {
        Buffer<T> values(outline.shape());
        if (values.size() > 0)
            ColumnConvolver<T>(sizes, typed[0], typed[1], bias ? typed[2].values<T>().data() : nullptr,
                               values.data())
                .run(task);
        return Array(outline.shape(), std::move(values), typed[0].dtype());
    });
}

} // namespace tensorscope::inference
