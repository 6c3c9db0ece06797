#include "model/inference/Blocks.h"
#include "model/inference/Elementwise.h"
#include "model/inference/FloatKernels.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tensorscope::inference {
namespace {

template <class T, class Function>
Array mapped(const Array& x, Function function)
{
    using Out = decltype(function(T()));
    constexpr bool isTest = std::is_same_v<Out, bool>;
    Buffer<std::conditional_t<isTest, std::int64_t, T>> values(x.shape());
    const std::span<const T> in = x.values<T>();
    blocksOfRows(values.size()).forEach({}, [&](std::int64_t first, std::int64_t count) {
        std::ranges::transform(in.subspan(first, count), values.data() + first, function);
    });
    return {x.shape(), std::move(values), isTest ? DType::Bool : x.dtype()};
}

Array mappedInVectors(Unary function, const Array& x)
{
    Buffer<float> values(x.shape());
    const float* const in = x.values<float>().data();
    blocksOfRows(values.size()).forEach({}, [&](std::int64_t first, std::int64_t count) {
        mapFloats(function, in + first, count, values.data() + first);
    });
    return {x.shape(), std::move(values), x.dtype()};
}

template <class T>
T sigmoid(T x)
{
    return 1 / (1 + std::exp(-x));
}

template <class T>
T softplus(T x)
{
    return std::max(x, T(0)) + std::log1p(std::exp(-std::abs(x)));
}

template <class T>
T selu(T x)
{
    constexpr auto scale = T(1.0507009873554805);
    constexpr auto alpha = T(1.6732632423543772);
    return scale * (x > 0 ? x : alpha * std::expm1(x));
}

template <class T>
T geluTanh(T x)
{
    constexpr T rootOfTwoOverPi = std::numbers::sqrt2_v<T> * std::numbers::inv_sqrtpi_v<T>;
    return x / 2 * (1 + std::tanh(rootOfTwoOverPi * (x + T(0.044715) * x * x * x)));
}

template <class T>
using RealFunction = T (*)(T);

template <class T>
constexpr std::pair<Unary, RealFunction<T>> realFunctions[] = {
    {Unary::Acos, [](T x) { return std::acos(x); }},
    {Unary::Acosh, [](T x) { return std::acosh(x); }},
    {Unary::Asin, [](T x) { return std::asin(x); }},
    {Unary::Asinh, [](T x) { return std::asinh(x); }},
    {Unary::Atan, [](T x) { return std::atan(x); }},
    {Unary::Atanh, [](T x) { return std::atanh(x); }},
    {Unary::Ceil, [](T x) { return std::ceil(x); }},
    {Unary::Cos, [](T x) { return std::cos(x); }},
    {Unary::Cosh, [](T x) { return std::cosh(x); }},
    {Unary::Elu, [](T x) { return x > 0 ? x : std::expm1(x); }},
    {Unary::Erf, [](T x) { return std::erf(x); }},
    {Unary::Erfc, [](T x) { return std::erfc(x); }},
    {Unary::Exp, [](T x) { return std::exp(x); }},
    {Unary::Expm1, [](T x) { return std::expm1(x); }},
    {Unary::Floor, [](T x) { return std::floor(x); }},
    {Unary::Gelu, [](T x) { return x / 2 * std::erfc(-x / std::numbers::sqrt2_v<T>); }},
    {Unary::GeluTanh, geluTanh<T>},
    {Unary::Log, [](T x) { return std::log(x); }},
    {Unary::Log1p, [](T x) { return std::log1p(x); }},
    {Unary::Mish, [](T x) { return x * std::tanh(softplus(x)); }},
    {Unary::Reciprocal, [](T x) { return 1 / x; }},
    {Unary::Round, [](T x) { return std::nearbyint(x); }},
    {Unary::Rsqrt, [](T x) { return 1 / std::sqrt(x); }},
    {Unary::Selu, selu<T>},
    {Unary::Sigmoid, sigmoid<T>},
    {Unary::Silu, [](T x) { return x * sigmoid(x); }},
    {Unary::Sin, [](T x) { return std::sin(x); }},
    {Unary::Sinh, [](T x) { return std::sinh(x); }},
    {Unary::Softplus, softplus<T>},
    {Unary::Softsign, [](T x) { return x / (1 + std::abs(x)); }},
    {Unary::Sqrt, [](T x) { return std::sqrt(x); }},
    {Unary::Tan, [](T x) { return std::tan(x); }},
    {Unary::Tanh, [](T x) { return std::tanh(x); }},
};

/// The functions that integers have too. Nothing for the others.
template <class T>
std::optional<Array> mappedInOwnType(Unary function, const Array& x)
{
    const auto negated = [](T value) { return T(-Wrapping<T>(value)); };
    switch (function) {
    case Unary::Abs:
        return mapped<T>(x, [=](T value) { return std::signbit(value) ? negated(value) : value; });
    case Unary::IsFinite:
        return mapped<T>(x, [](T value) { return std::isfinite(value); });
    case Unary::IsNan:
        return mapped<T>(x, [](T value) { return std::isnan(value); });
    case Unary::Negate:
        return mapped<T>(x, negated);
    case Unary::Not:
        return mapped<T>(x, [](T value) { return value == 0; });
    case Unary::Relu:
        return mapped<T>(x, [](T value) { return std::max(value, T(0)); });
    case Unary::Relu6:
        return mapped<T>(x, [](T value) { return std::clamp(value, T(0), T(6)); });
    case Unary::Sign:
        return mapped<T>(
            x, [](T value) { return value == 0 || std::isnan(value) ? value : T(value > 0 ? 1 : -1); });
    case Unary::Square:
        return mapped<T>(x, [](T value) { return T(Wrapping<T>(value) * Wrapping<T>(value)); });
    default:
        return std::nullopt;
    }
}

} // namespace

Array apply(Unary function, const Array& x)
{
    const bool rounds = function == Unary::Ceil || function == Unary::Floor || function == Unary::Round;
    if (x.isOutline() || (rounds && isInteger(x.dtype())))
        return x;
    if (x.dtype() == DType::Float32 && hasFloatKernel(function))
        return mappedInVectors(function, x);
    if (auto result = dispatch(x.dtype(), [&]<class T>(T) { return mappedInOwnType<T>(function, x); }))
        return *std::move(result);
    const Array reals = cast(x, floatType(x.dtype()));
    return dispatchFloat(reals.dtype(), [&]<class T>(T) {
        const auto isIt = [=](const auto& entry) { return entry.first == function; };
        return mapped<T>(reals, std::ranges::find_if(realFunctions<T>, isIt)->second);
    });
}

} // namespace tensorscope::inference
