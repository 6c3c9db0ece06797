#include "model/nerf/neus/DistanceNetwork.h"

#include "model/nerf/dense/StoredWeights.h"
#include "model/nerf/dense/UnitKernels.h"

#include <numbers>

namespace tensorscope::nerf {
namespace {

constexpr float sharpness = 100;

} // namespace

DistanceNetwork::DistanceNetwork(std::vector<LayerWeights> layers, float scale)
    : m_scale(scale)
{
    const Eigen::Index encodingSize = layers.front().inputs();
    if (layers.size() < 2 || encodingSize % 6 != 3 || encodingSize / 6 > mostFrequencies) {
        throw Error(
            Text::tr("the distance network has %1 layers and %2 inputs, but needs two layers, and 3 + 6L "
                     "inputs for L frequencies")
                .arg(layers.size())
                .arg(encodingSize));
    }
    m_frequencies = doublingFrequencies(int(encodingSize / 6));
    for (std::size_t index = 1; index < layers.size(); ++index) {
        if (layers[index].inputs() == layers[index - 1].outputs() + encodingSize)
            layers[index].matrix /= std::numbers::sqrt2_v<float>;
        else
            requireChained({layers[index]}, layers[index - 1].outputs());
    }
    m_forwards = std::vector<PackedWeights>(layers.begin(), layers.end());
    layers.back().keepFirstOutputs(1);
    m_head.emplace(layers.back());
    for (const LayerWeights& layer : layers)
        m_backwards.emplace_back(
            LayerWeights{{}, layer.matrix.transpose(), Eigen::VectorXf::Zero(layer.inputs())});
}

std::vector<int> DistanceNetwork::widths() const
{
    std::vector<int> all(m_forwards.size());
    std::ranges::transform(m_forwards, all.begin(), &PackedWeights::outputs);
    return all;
}

std::int64_t DistanceNetwork::multiplications() const
{
    std::int64_t count = 0;
    for (const PackedWeights& layer : m_backwards)
        count += std::int64_t(layer.inputs()) * layer.outputs();
    return count;
}

Units DistanceNetwork::applyNext(const PackedWeights& layer, const Pass& pass)
{
    const Units& hidden = pass.layers.empty() ? pass.encoding : pass.layers.back();
    return layer.inputs() == hidden.rows() ? layer.apply(hidden)
                                           : layer.apply(stacked({hidden, pass.encoding}));
}

DistanceNetwork::Pass DistanceNetwork::run(const Units& points, std::size_t layerCount) const
{
    Pass pass{encoded(points * m_scale, true, m_frequencies)};
    for (std::size_t index = 0; index < layerCount; ++index) {
        Units& units = pass.layers.emplace_back(applyNext(m_forwards[index], pass));
        if (index + 1 < m_forwards.size())
            applySoftplus(units.data(), units.size(), sharpness);
    }
    return pass;
}

Units DistanceNetwork::distances(const Pass& trunk) const
{
    return applyNext(*m_head, trunk) / m_scale;
}

Units DistanceNetwork::features(const Pass& trunk) const
{
    return applyNext(m_forwards.back(), trunk).bottomRows(m_forwards.back().outputs() - 1);
}

Units DistanceNetwork::gradients(const Pass& trunk) const
{
    const Units& encoding = trunk.encoding;
    Units byEncoding = Units::Zero(encoding.rows(), encoding.cols());
    Units byOutputs = Units::Ones(1, encoding.cols());
    for (std::size_t index = m_backwards.size() - 1; index > 0; --index) {
        const Units byInputs = m_backwards[index].apply(byOutputs);
        const Units& hidden = trunk.layers[index - 1];
        if (byInputs.rows() > hidden.rows())
            byEncoding += byInputs.bottomRows(encoding.rows());
        // A softplus's slope follows from its value.
        byOutputs =
            byInputs.topRows(hidden.rows()).array() * (1 - (hidden.array().min(0.3F) * -sharpness).exp());
    }
    byEncoding += m_backwards.front().apply(byOutputs);

    // The scale multiplies the position and divides the distance, so it cancels.
    Units gradient = byEncoding.topRows(3);
    Eigen::Index sines = 3;
    for (const float frequency : m_frequencies) {
        gradient += frequency
                  * (byEncoding.middleRows(sines, 3).cwiseProduct(encoding.middleRows(sines + 3, 3))
                     - byEncoding.middleRows(sines + 3, 3).cwiseProduct(encoding.middleRows(sines, 3)));
        sines += 6;
    }
    return gradient;
}

} // namespace tensorscope::nerf
