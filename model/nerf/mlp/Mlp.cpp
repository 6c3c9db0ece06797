#include "model/nerf/mlp/Mlp.h"

#include "model/nerf/dense/StoredWeights.h"

#include <cmath>
#include <numbers>

namespace tensorscope::nerf {
namespace {

Encoding encodingOf(std::int64_t size, Spacing spacing, const Conventions& conventions)
{
    Encoding encoding{size % 6 == 3};
    const int count = int(size / 6);
    for (int index = 0; index < count; ++index) {
        double frequency = std::ldexp(1.0, index);
        if (spacing == Spacing::Even && count > 1)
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

/// The one unit of `first`, and then all of `second`'s. They take the same inputs.
Mlp::Layer sideBySide(const Mlp::Layer& first, const Mlp::Layer& second)
{
    Mlp::Layer both{.units = 1 + second.units, .hasRelu = false};
    for (const auto member : {&Mlp::Layer::fromHidden, &Mlp::Layer::fromEncoding, &Mlp::Layer::bias}) {
        for (std::size_t row = 0; row < (first.*member).size(); ++row) {
            (both.*member).push_back((first.*member)[row]);
            std::copy_n(&(second.*member)[row * second.units], second.units,
                        std::back_inserter(both.*member));
        }
    }
    return both;
}

Mlp::Layer identityLayer(int units)
{
    Mlp::Layer layer{units, std::vector<float>(std::size_t(units) * units), {}, std::vector<float>(units)};
    Units::Map(layer.fromHidden.data(), units, units).setIdentity();
    return layer;
}

void requireColourLayer(const DenseLayer& layer)
{
    if (layer.matrix.size() == 0 || std::max(layer.inputs(), layer.outputs()) > mostUnits
        || (layer.bias && layer.bias->shape() != Shape{layer.outputs()}))
        throw Error(
            Text::tr("layer \"%1\" has an unusable shape, or a bias that does not fit").arg(layer.name));
}

LayerWeights loadColourLayer(const DenseLayer& stored, const Task& task)
{
    requireColourLayer(stored);
    const int units = int(stored.outputs());
    const Mlp::Layer layer = loadLayer(stored, 0, units, int(stored.inputs()), SkipSide::PositionLast, task);
    return {stored.name, Units::Map(layer.fromHidden.data(), stored.inputs(), units).transpose(),
            Eigen::VectorXf::Map(layer.bias.data(), units)};
}

/// `network` has its density path.
MlpColour loadColour(const MlpArchitecture& architecture, const Mlp& network, const Conventions& conventions,
                     const Task& task)
{
    const int hidden = network.layers[network.layers.size() - 2].units;
    const auto besideDensity = [&](const DenseLayer& stored, int units) {
        return sideBySide(network.layers.back(),
                          loadLayer(stored, 0, units, hidden, conventions.skipSide, task));
    };
    if (architecture.head.outputs() > 1)
        return {besideDensity(architecture.head, 3)};
    if (!architecture.colour)
        throw Error(network.colour.error());

    const ColourBranch& branch = *architecture.colour;
    MlpColour colour{.areFeaturesLinear = branch.isBottleneckLinear};
    const std::int64_t taken = branch.bottleneck ? branch.bottleneck->inputs() : hidden;
    if (taken != architecture.head.inputs())
        throw Error(Text::tr("its colour layers do not take what its density head takes"));
    if (branch.bottleneck)
        requireColourLayer(*branch.bottleneck);
    colour.head = branch.bottleneck ? besideDensity(*branch.bottleneck, int(branch.bottleneck->outputs()))
                                    : sideBySide(network.layers.back(), identityLayer(hidden));
    for (const DenseLayer& layer : branch.layers)
        colour.layers.push_back(loadColourLayer(layer, task));
    if (colour.layers.empty())
        return colour;

    Units& view = colour.layers.front().matrix;
    const std::int64_t features = colour.head.units - 1;
    const std::int64_t directions = view.cols() - features;
    // NeRF in the Wild adds each photograph's code to its 27, and no one code is right for a new view.
    const std::int64_t most = architecture.usesSoftplus ? 27 : 3 + 6 * mostFrequencies;
    if (directions < 0 || directions % 3 != 0 || directions > most) {
        throw Error(
            Text::tr("layer \"%1\" takes %2 inputs, which are not %3 features and an encoded direction")
                .arg(colour.layers.front().name, QString::number(view.cols()), QString::number(features)));
    }
    if (branch.isDirectionFirst) {
        for (auto row : view.rowwise())
            std::rotate(row.data(), row.data() + directions, row.data() + row.size());
    }
    requireColourChain(colour.layers, view.cols());
    colour.direction = encodingOf(directions, conventions.directionSpacing, conventions);
    return colour;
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
    if (activation == Activation::Softplus)
        return softplus(output);
    // Written so that a NaN stays one.
    return output < 0 ? 0 : output;
}

std::int64_t Mlp::nonFiniteCount() const
{
    std::int64_t count = 0;
    const auto countIn = [&count](std::span<const float> values) {
        count += std::ranges::count_if(values, [](float value) { return !std::isfinite(value); });
    };
    for (const Layer& layer : layers) {
        // The colour's head holds the density's too.
        const Layer& whole = colour && &layer == &layers.back() ? colour->head : layer;
        for (const auto* values : {&whole.fromHidden, &whole.fromEncoding, &whole.bias})
            countIn(*values);
    }
    for (std::size_t index = 0; colour && index < colour->layers.size(); ++index) {
        const LayerWeights& layer = colour->layers[index];
        countIn({layer.matrix.data(), std::size_t(layer.matrix.size())});
        countIn({layer.bias.data(), std::size_t(layer.bias.size())});
    }
    return count;
}

Mlp loadNetwork(const MlpArchitecture& architecture, const Conventions& conventions, const Task& task)
{
    Mlp network{encodingOf(architecture.encodingSize(), conventions.spacing, conventions),
                {},
                conventions.activation};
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
    network.colour =
        attemptParsing([&] { return loadColour(architecture, network, conventions, task.quiet()); });
    network.isForwardFacing = conventions.isForwardFacing;
    return network;
}

} // namespace tensorscope::nerf
