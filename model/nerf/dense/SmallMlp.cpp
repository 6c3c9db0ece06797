#include "model/nerf/dense/SmallMlp.h"

#include "model/core/Error.h"
#include "model/nerf/dense/UnitKernels.h"

namespace tensorscope::nerf {

void LayerWeights::fixLastInputs(const Eigen::VectorXf& values)
{
    bias += matrix.rightCols(values.size()).lazyProduct(values);
    matrix = Units(matrix.leftCols(inputs() - values.size()));
}

void LayerWeights::keepFirstOutputs(Eigen::Index count)
{
    matrix.conservativeResize(count, Eigen::NoChange);
    bias.conservativeResize(count);
}

void requireChained(const std::vector<LayerWeights>& layers, Eigen::Index inputs)
{
    for (const LayerWeights& layer : layers) {
        if (layer.inputs() != inputs) {
            throw Error(Text::tr("layer \"%1\" takes %2 inputs, but is given %3")
                            .arg(layer.name, QString::number(layer.inputs()), QString::number(inputs)));
        }
        inputs = layer.outputs();
    }
}

void requireColourChain(const std::vector<LayerWeights>& layers, Eigen::Index inputs)
{
    requireChained(layers, inputs);
    if (layers.back().outputs() != 3)
        throw Error(Text::tr("layer \"%1\" does not have 3 outputs").arg(layers.back().name));
}

PackedWeights::PackedWeights(const LayerWeights& layer)
    : m_inputs(int(layer.inputs()))
    , m_outputs(int(layer.outputs()))
{
    for (int first = 0; first < m_outputs; first += unitsInTile) {
        for (int unit = first; unit < first + unitsInTile; ++unit)
            m_packed.push_back(unit < m_outputs ? layer.bias[unit] : 0);
        for (int input = 0; input < m_inputs; ++input) {
            for (int unit = first; unit < first + unitsInTile; ++unit)
                m_packed.push_back(unit < m_outputs ? layer.matrix(unit, input) : 0);
        }
    }
}

Units PackedWeights::apply(const Units& in, bool hasRelu) const
{
    Q_ASSERT(in.rows() == m_inputs && in.cols() % columnMultiple == 0);
    Units out(m_outputs, in.cols());
    multiplyUnits(
        {m_packed.data(), in.data(), out.data(), m_inputs, m_outputs, std::size_t(in.cols()), hasRelu});
    return out;
}

SmallMlp::SmallMlp(const std::vector<LayerWeights>& layers)
    : m_layers(layers.begin(), layers.end())
{
}

Units SmallMlp::apply(Units values) const
{
    for (const PackedWeights& layer : m_layers)
        values = layer.apply(values, &layer != &m_layers.back());
    return values;
}

std::int64_t SmallMlp::multiplications() const
{
    std::int64_t count = 0;
    for (const PackedWeights& layer : m_layers)
        count += std::int64_t(layer.inputs()) * layer.outputs();
    return count;
}

} // namespace tensorscope::nerf
