#pragma once

#include "model/tensor/Tensor.h"

#include <cmath>

namespace tensorscope::testing {

inline double toleranceOf(DType dtype)
{
    if (isInteger(dtype))
        return 0;
    return dtype == DType::Float64 ? 1e-12 : dtype == DType::Float16 ? 4e-3 : 1e-4;
}

/// How a computed tensor differs from a framework's by more than rounding; empty if it does not.
inline QString differenceOf(const Tensor& got, const Tensor& wanted)
{
    if (got.shape() != wanted.shape())
        return shapeText(got.shape()) + " instead of " + shapeText(wanted.shape());
    if (got.dtype() != wanted.dtype())
        return dtypeName(got.dtype()) + " instead of " + dtypeName(wanted.dtype());
    const std::vector<long double> gotValues = got.readAll<long double>();
    const std::vector<long double> wantedValues = wanted.readAll<long double>();
    for (std::size_t index = 0; index < gotValues.size(); ++index) {
        const long double tolerance = toleranceOf(wanted.dtype()) * (1 + std::abs(wantedValues[index]));
        const bool isSame = gotValues[index] == wantedValues[index]
                         || (std::isnan(gotValues[index]) && std::isnan(wantedValues[index]));
        if (!isSame && !(std::abs(gotValues[index] - wantedValues[index]) <= tolerance))
            return QString("%1 instead of %2 at %3")
                .arg(valueText(got.dtype(), gotValues[index]), valueText(got.dtype(), wantedValues[index]))
                .arg(index);
    }
    return {};
}

} // namespace tensorscope::testing
