#include "model/nerf/mlp/Mlp.h"

#include <cmath>
#include <numbers>

namespace tensorscope::nerf {
namespace {

Encoding encodingOf(const MlpArchitecture& architecture, const Conventions& conventions)
{
    Encoding encoding{architecture.encodesPosition()};
    const int count = architecture.frequencyCount();
    for (int index = 0; index < count; ++index) {
        double frequency = std::ldexp(1.0, index);
        if (conventions.spacing == Spacing::Even && count > 1)
            frequency = std::lerp(1.0, std::ldexp(1.0, count - 1), double(index) / (count - 1));
        encoding.frequencies.push_back(
            float(frequency * (conventions.multipliesByPi ? std::numbers::pi : 1)));
    }
    return encoding;
}

/// Reads `units` of a layer's units, and parts its inputs into the `hidden` ones and the encoded position.
Mlp::Layer loadLayer(const DenseLayer& stored, int firstUnit, int units, int hidden, SkipSide side,
                     const Task& task)
{
    const std::vector<float> matrix = stored.matrix.readAll<float>(task);
    const auto rows = [&](std::int64_t first, std::int64_t count) {
        const std::int64_t inputStride = stored.isOutputsFirst ? 1 : stored.outputs();
        const std::int64_t unitStride = stored.isOutputsFirst ? stored.inputs() : 1;
        std::vector<float> values;
        values.reserve(count * units);
        for (std::int64_t input = first; input < first + count; ++input) {
            for (int unit = firstUnit; unit < firstUnit + units; ++unit)
                values.push_back(matrix[input * inputStride + unit * unitStride]);
        }
        return values;
    };

    const std::int64_t encoded = stored.inputs() - hidden;
    const bool isPositionFirst = side == SkipSide::PositionFirst;
    Mlp::Layer layer{units, rows(isPositionFirst ? encoded : 0, hidden),
                     rows(isPositionFirst ? 0 : hidden, encoded), std::vector<float>(units)};
    if (stored.bias)
        std::copy_n(stored.bias->readAll<float>(task).begin() + firstUnit, units, layer.bias.begin());
    return layer;
}

} // namespace

void Encoding::encodeAxis(int axis, float coordinate, float* values) const
{
    float* next = values + axis;
    if (includesPosition) {
        *next = coordinate;
        next += 3;
    }
    for (const float frequency : frequencies) {
        next[0] = std::sin(coordinate * frequency);
        next[3] = std::cos(coordinate * frequency);
        next += 6;
    }
}

float Mlp::densityFrom(float output) const
{
    // Written so that a NaN stays one.
    const float rectified = output < 0 ? 0 : output;
    if (activation == Activation::Softplus)
        return rectified + std::log1p(std::exp(-std::abs(output)));
    return rectified;
}

std::int64_t Mlp::nonFiniteCount() const
{
    std::int64_t count = 0;
    for (const Layer& layer : layers) {
        for (const auto* values : {&layer.fromHidden, &layer.fromEncoding, &layer.bias})
            count += std::ranges::count_if(*values, [](float value) { return !std::isfinite(value); });
    }
    return count;
}

Mlp loadNetwork(const MlpArchitecture& architecture, const Conventions& conventions, const Task& task)
{
    Mlp network{encodingOf(architecture, conventions), {}, conventions.activation};
    const auto append = [&](const DenseLayer& stored, int firstUnit, int units, bool hasRelu) {
        const int hidden = network.layers.empty() ? 0 : network.layers.back().units;
        network.layers.push_back(
            loadLayer(stored, firstUnit, units, hidden, conventions.skipSide, task.quiet()));
        network.layers.back().hasRelu = hasRelu;
    };
    for (const DenseLayer& layer : architecture.trunk)
        append(layer, 0, int(layer.outputs()), !(architecture.isFirstLayerLinear && network.layers.empty()));
    if (architecture.neck)
        append(*architecture.neck, 0, int(architecture.neck->outputs()), false);
    append(architecture.head, architecture.densityOutput(), 1, false);
    return network;
}

} // namespace tensorscope::nerf
