#include "model/graph/PicturePreparation.h"

#include "model/inference/Elementwise.h"
#include "model/inference/Resize.h"
#include "model/inference/ShapeOperations.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tensorscope {
namespace {

using inference::Array;
using Filter = PicturePreparation::Filter;

double reachOf(Filter filter)
{
    if (filter == Filter::Lanczos)
        return 3;
    return filter == Filter::Cubic ? 2 : 1;
}

double weightAt(Filter filter, double distance)
{
    if (distance >= reachOf(filter))
        return 0;
    if (filter == Filter::Triangle)
        return 1 - distance;
    // Keys' cubic, with a = -1/2.
    if (filter == Filter::Cubic) {
        return distance < 1 ? (1.5 * distance - 2.5) * distance * distance + 1
                            : ((2.5 - 0.5 * distance) * distance - 4) * distance + 2;
    }
    const double angle = std::numbers::pi * distance;
    return distance == 0 ? 1 : 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle);
}

/// Resizes one axis. In shrinking, the filter is as wide as the ratio. The result is again 8-bit values.
Array resampled(const Array& pixels, int axis, std::int64_t size, Filter filter)
{
    if (filter == Filter::Nearest || pixels.sizeOf(axis) == size)
        return resize(pixels, axis, size, inference::Sampling::Nearest);
    const inference::AxisSplit old(pixels.shape(), axis);
    Shape shape = pixels.shape();
    shape[axis] = size;
    std::vector<float> values = inference::valuesFor<float>(shape);
    const std::span<const float> given = pixels.values<float>();
    const double ratio = double(old.size) / double(size);
    const double spread = std::max(ratio, 1.0);
    const double reach = reachOf(filter) * spread;

    for (std::int64_t index = 0; index < size; ++index) {
        const double centre = (double(index) + 0.5) * ratio;
        const auto first = std::max<std::int64_t>(std::llround(centre - reach), 0);
        const auto end = std::min<std::int64_t>(std::llround(centre + reach), old.size);
        std::vector<double> weights;
        double total = 0;
        for (std::int64_t source = first; source < end; ++source)
            total += weights.emplace_back(weightAt(filter, std::abs(double(source) + 0.5 - centre) / spread));
        // Pillow's weights have 22 bits, which decides how a half is rounded.
        for (double& weight : weights)
            weight = std::ldexp(std::round(std::ldexp(weight / total, 22)), -22);

        for (std::int64_t outer = 0; outer < old.outer; ++outer) {
            for (std::int64_t inner = 0; inner < old.inner; ++inner) {
                double sum = 0;
                for (std::int64_t source = first; source < end; ++source)
                    sum += weights[source - first] * given[(outer * old.size + source) * old.inner + inner];
                values[(outer * size + index) * old.inner + inner] =
                    float(std::clamp(std::round(sum), 0.0, 255.0));
            }
        }
    }
    return {shape, std::move(values)};
}

Array perChannel(const std::vector<float>& values)
{
    return {{std::ssize(values)}, values};
}

} // namespace

Array PicturePreparation::framed(const Array& pixels) const
{
    Size wanted = size.value_or(Size{pixels.sizeOf(0), pixels.sizeOf(1)});
    if (shortestEdge) {
        const std::int64_t shortest = std::min(wanted.height, wanted.width);
        wanted = {wanted.height * *shortestEdge / shortest, wanted.width * *shortestEdge / shortest};
    }
    Array resized = resampled(resampled(pixels, 1, wanted.width, filter), 0, wanted.height, filter);
    if (!crop)
        return resized;
    if (crop->height > wanted.height || crop->width > wanted.width)
        throw Error(Text::tr("the picture is smaller than the %1 that is to be cut out of it")
                        .arg(shapeText({crop->height, crop->width})));
    return cutOut(resized, {{(wanted.height - crop->height) / 2, crop->height},
                            {(wanted.width - crop->width) / 2, crop->width},
                            {0, resized.sizeOf(2)}});
}

Array PicturePreparation::normalized(const Array& pixels) const
{
    return (pixels * scale - perChannel(mean)) / perChannel(deviation);
}

} // namespace tensorscope
