#include "model/nerf/hashgrid/GridLevels.h"

#include "model/core/Error.h"
#include "model/core/Numbers.h"

#include <bit>
#include <cmath>

namespace tensorscope::nerf {
namespace {

float fusedScale(const GridShape& shape, int level)
{
    return std::exp2(float(level) * std::log2(shape.growth)) * float(shape.base) - 1;
}

/// In double, as it may be far beyond any integer.
double paddedCube(double side)
{
    return std::ceil(side * side * side / 8) * 8;
}

GridLevel fusedLevel(float scale, double side, double rows)
{
    return {scale, 0.5F, side * side * side <= rows ? std::uint32_t(side) : 0, std::uint32_t(rows)};
}

} // namespace

void GridShape::endAt(double finest)
{
    growth = levels > 1 ? float(std::pow(finest / base, 1.0 / (levels - 1))) : 1;
}

void GridShape::requireUsable() const
{
    if (features != 1 && features != 2 && features != 4 && features != 8)
        throw Error(
            Text::tr("the grid has %1 features a level, and 1, 2, 4 or 8 are supported").arg(features));
    const double finest = base * std::pow(double(growth), levels - 1);
    if (!allowedLevels.contains(levels) || !(growth >= 1) || !allowedResolutions.contains(finest)) {
        throw Error(Text::tr("a grid of %1 levels from %2 to %3 cells is not supported")
                        .arg(QString::number(levels), QString::number(base), roundedText(finest)));
    }
}

QString GridShape::description() const
{
    return Text::tr("a hash grid of %1 levels from %2 to %3 cells, with up to 2^%4 rows of %5")
        .arg(levels)
        .arg(base)
        .arg(std::llround(base * std::pow(double(growth), levels - 1)))
        .arg(log2Rows)
        .arg(features);
}

std::int64_t rowCount(const GridLevels& levels)
{
    std::int64_t rows = 0;
    for (const GridLevel& level : levels)
        rows += level.rows;
    return rows;
}

GridLevels fusedLevels(const GridShape& shape, std::int64_t values)
{
    const auto nudgedBy = [&](double share) {
        GridLevels levels;
        for (int level = 0; level < shape.levels; ++level) {
            const float scale = fusedScale(shape, level);
            // The first level's scale is exact.
            const double side = std::ceil(scale * (level > 0 ? 1 + share : 1)) + 1;
            levels.push_back(fusedLevel(scale, side, std::min(paddedCube(side), std::exp2(shape.log2Rows))));
        }
        return levels;
    };
    for (const double share : {0.0, -2e-6, 2e-6}) {
        if (rowCount(nudgedBy(share)) * shape.features == values)
            return nudgedBy(share);
    }
    return nudgedBy(0);
}

GridLevels offsetLevels(const GridShape& shape, const std::vector<double>& offsets)
{
    GridLevels levels;
    for (int level = 0; level < shape.levels; ++level) {
        const float scale = fusedScale(shape, level);
        const double side = std::ceil(scale) + 2;
        const double rows = offsets[level + 1] - offsets[level];
        // It sizes a level in double, which may round the other way.
        if (rows >= 1 && rows <= std::min(paddedCube(side + 1), std::exp2(GridShape::allowedLog2Rows.high)))
            levels.push_back(fusedLevel(scale, side, rows));
        if (std::ssize(levels) == level
            || (levels.back().side == 0 && !std::has_single_bit(levels.back().rows))) {
            throw Error(
                Text::tr(
                    "level %1 of the grid has %2 rows, which fit neither %3 vertices a side nor a hash table")
                    .arg(QString::number(level), exactText(rows), exactText(side)));
        }
    }
    return levels;
}

GridLevels wholeLevels(const GridShape& shape)
{
    GridLevels levels;
    for (int level = 0; level < shape.levels; ++level) {
        const float cells = float(shape.base) * float(std::pow(double(shape.growth), level));
        levels.push_back({.scale = std::floor(cells), .rows = std::uint32_t(1) << shape.log2Rows});
    }
    return levels;
}

} // namespace tensorscope::nerf
