#include "model/inference/Resize.h"

#include "model/inference/Layout.h"

#include <algorithm>
#include <cmath>

namespace tensorscope::inference {
namespace {

struct Contribution {
    std::int64_t index;
    float weight;
};

/// The old samples that make up the new one at `index`.
std::vector<Contribution> contributionsTo(std::int64_t index, std::int64_t from, std::int64_t to,
                                          Sampling sampling, Alignment alignment)
{
    const bool joinsCorners = alignment == Alignment::Corners && to > 1;
    // In float, as the frameworks have it: which neighbour is the nearest can depend on the rounding.
    const float scale = joinsCorners ? float(from - 1) / float(to - 1) : float(from) / float(to);
    const float shift = alignment == Alignment::Edges ? 0.5F : 0.F;
    const float place = (float(index) + shift) * scale;
    if (sampling == Sampling::Nearest)
        return {{std::min(std::int64_t(joinsCorners ? std::round(place) : place), from - 1), 1}};

    const double centre = std::min(double(place - shift), double(from - 1));
    const double reach = sampling == Sampling::Antialiased ? std::max(1.F, scale) : 1;
    const auto first = std::max<std::int64_t>(0, std::int64_t(std::ceil(centre - reach)));
    const auto last = std::min(from - 1, std::int64_t(std::floor(centre + reach)));
    std::vector<Contribution> parts;
    float total = 0;
    for (std::int64_t source = first; source <= last; ++source) {
        const auto weight = float(1 - std::abs(double(source) - centre) / reach);
        if (weight > 0) {
            parts.push_back({source, weight});
            total += weight;
        }
    }
    for (Contribution& part : parts)
        part.weight /= total;
    return parts;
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
    requireFit(source.size > 0, x.shape(), shape);

    if (sampling == Sampling::Nearest) {
        Integers nearest = valuesFor<std::int64_t>({size});
        for (std::int64_t index = 0; index < size; ++index)
            nearest[index] = contributionsTo(index, source.size, size, sampling, alignment).front().index;
        return take(x, Array::ofIntegers(nearest), axis);
    }
    return dispatchFloat(input.dtype(), [&]<class T>(T) {
        std::vector<T> values = valuesFor<T>(shape);
        const T* const samples = input.values<T>().data();
        for (std::int64_t index = 0; index < size; ++index) {
            for (const Contribution& part : contributionsTo(index, source.size, size, sampling, alignment)) {
                for (std::int64_t outer = 0; outer < source.outer; ++outer) {
                    const T* const from = samples + (outer * source.size + part.index) * source.inner;
                    T* const to = values.data() + (outer * size + index) * source.inner;
                    for (std::int64_t inner = 0; inner < source.inner; ++inner)
                        to[inner] += part.weight * from[inner];
                }
            }
        }
        return Array(shape, std::move(values), input.dtype());
    });
}

} // namespace tensorscope::inference
