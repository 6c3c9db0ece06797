#include "model/inference/Resample.h"

#include "model/inference/ShapeOperations.h"

#include <algorithm>
#include <cmath>

namespace tensorscope::inference {
namespace {

double nearestTo(double place, Filter::Rounding rounding)
{
    switch (rounding) {
    case Filter::Rounding::HalfDown:
        return std::ceil(place - 0.5);
    case Filter::Rounding::HalfUp:
        return std::floor(place + 0.5);
    case Filter::Rounding::Up:
        return std::ceil(place);
    case Filter::Rounding::Down:
        break;
    }
    return std::floor(place);
}

double filterWeight(const Filter& filter, double distance)
{
    if (filter.kind == Filter::Kind::Linear)
        return std::max(0., 1 - distance);
    const double a = filter.cubicCoefficient;
    if (distance <= 1)
        return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
    return distance < 2 ? a * (((distance - 5) * distance + 8) * distance - 4) : 0;
}

struct WeightedSample {
    std::int64_t index;
    double weight;
};

/// The old samples that make the one at `place`. Their weights add up to 1.
std::vector<WeightedSample> samplesAround(double place, std::int64_t size, const Filter& filter)
{
    const double width = std::max(filter.width, 1.);
    const double reach = width * (filter.kind == Filter::Kind::Cubic ? 2 : 1);
    std::vector<WeightedSample> samples;
    double total = 0;
    for (auto index = std::int64_t(std::ceil(place - reach)); double(index) <= place + reach; ++index) {
        const double weight = filterWeight(filter, std::abs(double(index) - place) / width);
        const std::int64_t inside = std::clamp<std::int64_t>(index, 0, size - 1);
        if (weight != 0 && (inside == index || !filter.excludesOutside)) {
            samples.push_back({inside, weight});
            total += weight;
        }
    }
    for (WeightedSample& sample : samples)
        sample.weight /= total;
    return samples;
}

} // namespace

std::vector<float> samplePlaces(std::int64_t from, std::int64_t to, float scale, Alignment alignment)
{
    // In float, as the frameworks have it: which neighbour is the nearest can depend on the rounding.
    std::vector<float> places(valuesFor<float>({to}).size());
    for (std::int64_t index = 0; index < to; ++index) {
        if (alignment == Alignment::Edges)
            places[index] = (float(index) + 0.5F) / scale - 0.5F;
        else if (alignment == Alignment::Origin)
            places[index] = float(index) / scale;
        else
            places[index] = to > 1 ? float(index) * float(from - 1) / float(to - 1) : 0;
    }
    return places;
}

Array resample(const Array& x, std::int64_t axis, const std::vector<float>& places, const Filter& filter)
{
    Shape shape = x.shape();
    shape[x.axis(axis)] = std::ssize(places);
    if (x.isOutline())
        return Array::outline(shape);
    const AxisSplit source(x.shape(), x.axis(axis));
    const auto size = double(source.size);
    const auto isNear = [&](float place) { return place >= -size && place <= 2 * size; };
    requireFit(source.size > 0 && filter.width <= 2 * size && std::ranges::all_of(places, isNear), x.shape(),
               shape);

    if (filter.kind == Filter::Kind::Nearest) {
        Integers nearest;
        for (const float place : places)
            nearest.push_back(std::int64_t(std::clamp(nearestTo(place, filter.rounding), 0., size - 1)));
        return take(x, Array::ofIntegers(nearest), axis);
    }
    const Array input = cast(x, floatType(x.dtype()));
    return dispatchFloat(input.dtype(), [&]<class T>(T) {
        auto values = valuesFor<T>(shape);
        std::vector<std::vector<WeightedSample>> blends;
        blends.reserve(places.size());
        for (const float place : places)
            blends.push_back(samplesAround(place, source.size, filter));
        const T* from = input.values<T>().data();
        T* to = values.data();
        for (std::int64_t outer = 0; outer < source.outer; ++outer, from += source.size * source.inner) {
            for (const std::vector<WeightedSample>& blend : blends) {
                for (const auto& [index, weight] : blend) {
                    for (std::int64_t value = 0; value < source.inner; ++value)
                        to[value] += T(weight) * from[index * source.inner + value];
                }
                to += source.inner;
            }
        }
        return Array(shape, std::move(values), input.dtype());
    });
}

} // namespace tensorscope::inference
