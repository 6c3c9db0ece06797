#include "Reference.h"

#include "model/tensor/Sources.h"

#include <Eigen/Core>

#include <span>

namespace tensorscope::testing {
namespace {

template <class T>
using RowMajor = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::MatrixXd matrixOf(const std::vector<float>& values, int columns)
{
    return Eigen::Map<const RowMajor<float>>(values.data(), std::ssize(values) / columns, columns)
        .cast<double>();
}

Eigen::MatrixXd encoded(const nerf::Encoding& encoding, const nerf::Grid& grid)
{
    Eigen::MatrixXd result(grid.size(), encoding.size());
    const Shape shape(grid.counts.begin(), grid.counts.end());
    for (std::int64_t index = 0; index < grid.size(); ++index) {
        const Shape at = unravel(index, shape);
        const nerf::Vec3 point = grid.pointAt({at[0], at[1], at[2]});
        int column = 0;
        for (int axis = 0; axis < 3 && encoding.includesPosition; ++axis)
            result(index, column++) = float(point[axis]);
        for (const float frequency : encoding.frequencies) {
            for (const double coordinate : point)
                result(index, column++) = std::sin(double(float(coordinate) * frequency));
            for (const double coordinate : point)
                result(index, column++) = std::cos(double(float(coordinate) * frequency));
        }
    }
    return result;
}

} // namespace

std::vector<float> referenceUnits(const nerf::Mlp& network, const nerf::Grid& grid, int layer)
{
    const Eigen::MatrixXd position = encoded(network.encoding, grid);
    Eigen::MatrixXd hidden;
    for (const nerf::Mlp::Layer& next : std::span(network.layers).first(layer + 1)) {
        Eigen::MatrixXd sums = matrixOf(next.bias, next.units).replicate(grid.size(), 1);
        if (!next.fromHidden.empty())
            sums += hidden * matrixOf(next.fromHidden, next.units);
        if (!next.fromEncoding.empty())
            sums += position * matrixOf(next.fromEncoding, next.units);
        hidden = sums.unaryExpr([&](double sum) { return next.hasRelu && sum < 0 ? 0 : sum; });
    }
    const RowMajor<float> rounded = hidden.cast<float>();
    return {rounded.data(), rounded.data() + rounded.size()};
}

std::vector<float> referenceDensity(const nerf::Mlp& network, const nerf::Grid& grid)
{
    std::vector<float> values = referenceUnits(network, grid, int(network.layers.size()) - 1);
    for (float& value : values) {
        if (network.activation == nerf::Activation::Softplus)
            value = float(std::log(1 + std::exp(double(value))));
        else if (value < 0)
            value = 0;
    }
    return values;
}

double relativeError(const std::vector<float>& found, const std::vector<float>& expected)
{
    if (found.size() != expected.size())
        return INFINITY;
    double difference = 0;
    double largest = 1e-30;
    for (std::size_t index = 0; index < found.size(); ++index) {
        if (std::isnan(found[index]) != std::isnan(expected[index]))
            return INFINITY;
        difference = std::fmax(difference, std::abs(found[index] - expected[index]));
        largest = std::fmax(largest, std::abs(expected[index]));
    }
    return difference / largest;
}

MadeUpModel::MadeUpModel(unsigned seed)
    : m_random(seed)
{
}

MadeUpModel& MadeUpModel::torch(const QString& name, int inputs, int outputs)
{
    return tensor(name + ".weight", {outputs, inputs}, std::sqrt(2.0 / inputs))
        .tensor(name + ".bias", {outputs}, 0.1);
}

MadeUpModel& MadeUpModel::keras(const QString& name, int inputs, int outputs)
{
    return tensor(name + "/kernel:0", {inputs, outputs}, std::sqrt(2.0 / inputs))
        .tensor(name + "/bias:0", {outputs}, 0.1);
}

MadeUpModel& MadeUpModel::listed(const std::vector<std::pair<int, int>>& layers)
{
    for (const auto& [inputs, outputs] : layers) {
        tensor(QString::number(catalog.tensors.size()), {inputs, outputs}, std::sqrt(2.0 / inputs));
        tensor(QString::number(catalog.tensors.size()), {outputs}, 0.1);
    }
    return *this;
}

MadeUpModel& MadeUpModel::tensor(const QString& name, const Shape& shape, double deviation)
{
    std::vector<float> values(elementCount(shape));
    std::normal_distribution<float> normal(0, float(deviation));
    std::ranges::generate(values, [&] { return normal(m_random); });
    catalog.tensors.push_back({name, memoryTensor(shape, std::move(values))});
    return *this;
}

} // namespace tensorscope::testing
