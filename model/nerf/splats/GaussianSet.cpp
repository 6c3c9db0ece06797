#include "model/nerf/splats/GaussianSet.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/core/Parallel.h"
#include "model/nerf/Harmonics.h"
#include "model/tensor/Records.h"

namespace tensorscope::nerf {
namespace {

using enum GaussianSet::Value;
constexpr int gaussiansInBlock = GaussianSet::blockSize;
/// A row for each Gaussian, as `readColumns` gives them.
using GaussianTable = Eigen::Map<Eigen::ArrayXXf>;

/// From what is stored to true units. Gives how many are broken, and makes those all 0.
std::int64_t activate(GaussianTable table, bool hasLogitColours)
{
    // An infinite logit or logarithm has a meaning, which Eigen's exp would not give.
    const auto exp = [](float value) { return std::exp(value); };
    const auto sigmoid = [](float logit) { return 1 / (1 + std::exp(-logit)); };
    table.middleCols(ScaleX, 3) = table.middleCols(ScaleX, 3).unaryExpr(exp);
    table.col(Opacity) = table.col(Opacity).unaryExpr(sigmoid);
    if (hasLogitColours)
        table.rightCols(3) = (table.rightCols(3).unaryExpr(sigmoid) - 0.5F) / harmonicsOf({0, 0, 1})[0];
    const Eigen::ArrayXf lengths = table.middleCols(TurnW, 4).square().rowwise().sum().sqrt().max(1e-12F);
    table.middleCols(TurnW, 4).colwise() /= lengths;

    // Zero times anything that is not finite is NaN.
    Eigen::ArrayXf marks = Eigen::ArrayXf::Zero(table.rows());
    for (const auto& column : table.colwise())
        marks += column * 0;
    for (Eigen::Index row = 0; row < table.rows(); ++row) {
        if (std::isnan(marks[row]))
            table.row(row).setZero();
    }
    return marks.isNaN().count();
}

std::vector<float> inBlocks(const GaussianTable& table, Eigen::Index firstColumn, Eigen::Index columns)
{
    const Eigen::Index blocks = (table.rows() + gaussiansInBlock - 1) / gaussiansInBlock;
    std::vector<float> values(blocks * columns * gaussiansInBlock);
    for (Eigen::Index row = 0; row < table.rows(); row += gaussiansInBlock) {
        Eigen::Map<Eigen::Array<float, gaussiansInBlock, Eigen::Dynamic>> block(&values[row * columns],
                                                                                gaussiansInBlock, columns);
        if (const Eigen::Index left = table.rows() - row; left < gaussiansInBlock)
            block.topRows(left) = table.block(row, firstColumn, left, columns);
        else
            block =
                table.block<gaussiansInBlock, Eigen::Dynamic>(row, firstColumn, gaussiansInBlock, columns);
    }
    return values;
}

/// The first value of the Gaussian with this number; the others follow a block's size apart.
const float* firstValueOf(const std::vector<float>& blocks, std::int64_t number, int valuesEach)
{
    const std::int64_t place = number % GaussianSet::batchSize;
    const std::int64_t lane = place % gaussiansInBlock;
    return &blocks[(place - lane) * valuesEach + lane];
}

} // namespace

GaussianSet::GaussianSet(const GaussianTensors& tensors, const Task& task)
    : m_count(tensors.count)
    , m_harmonics(tensors.harmonics)
{
    if (bytes() > limits::regionBytes) {
        throw Error(Text::tr("its %1 Gaussians need %2 of memory, and the limit is %3")
                        .arg(groupedText(m_count), byteSizeText(bytes()), byteSizeText(limits::regionBytes)));
    }
    std::vector<Tensor> columns;
    for (const auto* group :
         {&tensors.centres, &tensors.scales, &tensors.rotations, &tensors.opacities, &tensors.colours})
        columns.insert(columns.end(), group->begin(), group->end());
    for (const Tensor& column : columns)
        column.source()->verify(task.quiet());

    const bool hasLogitColours = tensors.layout == GaussianTensors::Layout::Splatfacto && m_harmonics == 1;
    m_batches.resize((m_count + batchSize - 1) / batchSize);
    std::atomic<std::int64_t> broken = 0;
    parallelFor(std::ssize(m_batches), task, [&](std::int64_t index) {
        const std::int64_t rows = std::min<std::int64_t>(batchSize, m_count - index * batchSize);
        std::vector<float> values = readColumns(columns, index * batchSize, rows);
        const GaussianTable table(values.data(), rows, std::ssize(values) / rows);
        broken += activate(table, hasLogitColours);
        m_batches[index] = {inBlocks(table, 0, ShapeValues),
                            inBlocks(table, ShapeValues, table.cols() - ShapeValues)};
    });
    m_brokenCount = broken;
}

Gaussian GaussianSet::at(std::int64_t number) const
{
    const float* const first = firstValueOf(m_batches[number / batchSize].shapes, number, ShapeValues);
    const auto value = [first](std::ptrdiff_t which) { return first[which * blockSize]; };
    return {{value(X), value(Y), value(Z)},
            {value(ScaleX), value(ScaleY), value(ScaleZ)},
            {value(TurnW), value(TurnX), value(TurnY), value(TurnZ)},
            value(Opacity),
            std::uint32_t(number)};
}

Rgb GaussianSet::colourOf(std::int64_t number, const Eigen::Vector3f& direction) const
{
    const float* const first = firstValueOf(m_batches[number / batchSize].colours, number, 3 * m_harmonics);
    const Harmonics basis = harmonicsOf(direction);
    Rgb colour = Rgb::Constant(0.5F);
    for (std::ptrdiff_t value = 0; value < std::ptrdiff_t(3) * m_harmonics; ++value)
        colour[value % 3] += basis[value / 3] * first[value * blockSize];
    return colour.cwiseMax(0);
}

} // namespace tensorscope::nerf
