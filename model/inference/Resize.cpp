#include "model/inference/Resize.h"

#include "model/inference/ShapeOperations.h"

#include <algorithm>
#include <cmath>

namespace tensorscope::inference {
namespace {

/// Where the new samples lie among the old. In float, as the frameworks have it: which neighbour is the
/// nearest can depend on the rounding.
struct Grid {
    Grid(std::int64_t from, std::int64_t to, Alignment alignment)
        : last(from - 1)
        , joinsCorners(alignment == Alignment::Corners && to > 1)
        , scale(joinsCorners ? float(from - 1) / float(to - 1) : float(from) / float(to))
        , shift(alignment == Alignment::Edges ? 0.5F : 0.F)
    {
    }

    float placeOf(std::int64_t index) const { return (float(index) + shift) * scale; }
    float centreOf(std::int64_t index) const { return placeOf(index) - shift; }
    std::int64_t within(double place) const { return std::clamp<std::int64_t>(std::int64_t(place), 0, last); }

    std::int64_t last;
    bool joinsCorners;
    float scale;
    float shift;
};

/// Makes new sample `index` of `inner` values, from the old ones that begin at `from`.
template <class T>
void interpolate(const Grid& grid, std::int64_t index, const T* from, std::int64_t inner, T* to)
{
    const float centre = grid.centreOf(index);
    const T* const low = from + grid.within(std::floor(centre)) * inner;
    const T* const high = from + grid.within(std::ceil(centre)) * inner;
    const T share = centre - std::floor(centre);
    for (std::int64_t value = 0; value < inner; ++value)
        to[value] = low[value] + (high[value] - low[value]) * share;
}

/// The same, from all the old samples that the new one covers.
template <class T>
void blend(const Grid& grid, std::int64_t index, const T* from, std::int64_t inner, T* to)
{
    const double centre = std::min(double(grid.centreOf(index)), double(grid.last));
    const double reach = std::max(1.F, grid.scale);
    T total = 0;
    for (std::int64_t source = grid.within(std::ceil(centre - reach)); source <= grid.within(centre + reach);
         ++source) {
        const auto weight = T(1 - std::abs(double(source) - centre) / reach);
        total += weight;
        for (std::int64_t value = 0; value < inner && weight > 0; ++value)
            to[value] += weight * from[source * inner + value];
    }
    for (std::int64_t value = 0; value < inner; ++value)
        to[value] /= total;
}

} // namespace

Array resize(const Array& x, std::int64_t axis, std::int64_t size, Sampling sampling, Alignment alignment)
{
    Shape shape = x.shape();
    shape[x.axis(axis)] = size;
    const Array input = sampling == Sampling::Nearest ? x : cast(x, floatType(x.dtype()));
    if (x.isOutline() || shape == x.shape())
        return input.withShape(shape);
    const AxisSplit source(x.shape(), x.axis(axis));
    requireFit(source.size > 0 && size > 0, x.shape(), shape);
    const Grid grid(source.size, size, alignment);

    if (sampling == Sampling::Nearest) {
        Integers nearest = valuesFor<std::int64_t>({size});
        for (std::int64_t index = 0; index < size; ++index)
            nearest[index] =
                grid.within(grid.joinsCorners ? std::round(grid.placeOf(index)) : grid.placeOf(index));
        return take(x, Array::ofIntegers(nearest), axis);
    }
    return dispatchFloat(input.dtype(), [&]<class T>(T) {
        const auto sample = sampling == Sampling::Linear ? interpolate<T> : blend<T>;
        std::vector<T> values = valuesFor<T>(shape);
        for (std::int64_t outer = 0; outer < source.outer; ++outer) {
            const T* const from = input.values<T>().data() + outer * source.size * source.inner;
            for (std::int64_t index = 0; index < size; ++index)
                sample(grid, index, from, source.inner,
                       values.data() + (outer * size + index) * source.inner);
        }
        return Array(shape, std::move(values), input.dtype());
    });
}

} // namespace tensorscope::inference
