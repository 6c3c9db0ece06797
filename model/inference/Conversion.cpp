#include "model/inference/Conversion.h"

#include "model/inference/Elementwise.h"

#include <cmath>

namespace tensorscope::inference {

Array castAsExported(const Array& x, DType dtype)
{
    if (x.isOutline() || isInteger(x.dtype()) || (dtype != DType::Int32 && dtype != DType::Int64))
        return cast(x, dtype);
    const Array exact = cast(x, DType::Float64);
    const double bound = std::ldexp(1., elementBits(dtype) - 1);
    const Array fits = apply(Binary::Less, apply(Unary::Abs, exact), scalarFor(exact, bound));
    return cast(select(fits, exact, scalarFor(exact, -bound)), dtype);
}

} // namespace tensorscope::inference
