#include "model/nerf/dense/Units.h"

#include <cmath>

namespace tensorscope::nerf {

Units unitsFor(Eigen::Index rows, std::size_t points)
{
    return Units::Zero(rows, Eigen::Index((points + columnMultiple - 1) / columnMultiple * columnMultiple));
}

Units columnsOf(const Units& units, std::span<const int> columns)
{
    Units chosen = unitsFor(units.rows(), columns.size());
    for (Eigen::Index row = 0; row < units.rows(); ++row) {
        for (Eigen::Index column = 0; column < std::ssize(columns); ++column)
            chosen(row, column) = units(row, columns[column]);
    }
    return chosen;
}

Units stacked(std::initializer_list<std::reference_wrapper<const Units>> parts)
{
    Eigen::Index rows = 0;
    for (const Units& part : parts)
        rows += part.rows();
    Units all(rows, parts.begin()->get().cols());
    float* next = all.data();
    for (const Units& part : parts)
        next = std::copy_n(part.data(), part.size(), next);
    return all;
}

Units encoded(const Units& vectors, bool includesInput, std::span<const float> frequencies)
{
    Eigen::Index row = includesInput ? 3 : 0;
    Units values(row + 6 * std::ssize(frequencies), vectors.cols());
    if (includesInput)
        values.topRows(3) = vectors;
    for (const float frequency : frequencies) {
        values.middleRows(row, 3) = (vectors.array() * frequency).sin();
        values.middleRows(row + 3, 3) = (vectors.array() * frequency).cos();
        row += 6;
    }
    return values;
}

std::vector<float> doublingFrequencies(int count)
{
    std::vector<float> frequencies(count);
    for (int octave = 0; octave < count; ++octave)
        frequencies[octave] = std::ldexp(1.0F, octave);
    return frequencies;
}

float sigmoid(float value)
{
    return 1 / (1 + std::exp(-value));
}

float softplus(float value)
{
    // Written so that it cannot overflow, and a NaN stays one.
    return (value < 0 ? 0 : value) + std::log1p(std::exp(-std::abs(value)));
}

Eigen::Vector3f sigmoidColour(const Units& units, Eigen::Index column)
{
    return {sigmoid(units(0, column)), sigmoid(units(1, column)), sigmoid(units(2, column))};
}

} // namespace tensorscope::nerf
