#pragma once

#include "model/core/Error.h"
#include "model/tensor/DType.h"

#include <span>

// Each dtype is computed in one of four C++ types, its *working type*, and the result is then narrowed to
// what the dtype holds. So a kernel is compiled four times at most, and is still exact for every dtype.
//
//     float      float32, float16, bfloat16      std::int64_t    bool, and all other integers
//     double     float64                         std::uint64_t   uint64
namespace tensorscope::inference {

/// The dtype that stands for a stored one in a computation: float32 for the 8-bit floats, say. Throws for
/// strings and complex numbers.
DType computedType(DType stored);
/// The narrowest type that holds both, as in JAX and PyTorch: any float type outranks every integer.
DType commonType(DType left, DType right);
/// float32 for an integer type.
DType floatType(DType dtype);
/// float32 or float64: what a step of several operations works in, so that its result is rounded once.
DType fullPrecision(DType dtype);

/// Calls `kernel(T(0))` with the working type of a float dtype.
template <class Kernel>
decltype(auto) dispatchFloat(DType dtype, Kernel kernel)
{
    if (isInteger(dtype))
        throw Error(Text::tr("it is not supported for %1 values").arg(dtypeName(dtype)));
    return dtype == DType::Float64 ? kernel(double(0)) : kernel(float(0));
}

/// The same for an integer dtype.
template <class Kernel>
decltype(auto) dispatchInteger(DType dtype, Kernel kernel)
{
    return dtype == DType::UInt64 ? kernel(std::uint64_t(0)) : kernel(std::int64_t(0));
}

/// The same for any dtype.
template <class Kernel>
decltype(auto) dispatch(DType dtype, Kernel kernel)
{
    return isInteger(dtype) ? dispatchInteger(dtype, kernel) : dispatchFloat(dtype, kernel);
}

/// What sums and products of T are computed in: for integers an unsigned type, whose overflow is defined.
template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;

/// Rounds floats to the nearest value of the dtype, with ties to even, and wraps integers around.
template <class T>
void narrow(std::span<T> values, DType dtype);

/// Whether the number, cut toward zero, lies in the range of an integer dtype.
bool fitsInteger(long double number, DType dtype);

/// The elements as a tensor of the dtype holds them.
template <class T>
std::vector<std::byte> encoded(std::span<const T> values, DType dtype);

} // namespace tensorscope::inference
