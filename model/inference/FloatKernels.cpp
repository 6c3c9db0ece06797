#include "model/inference/FloatKernels.h"

#include <numbers>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/inference/FloatKernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tensorscope::inference::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
constexpr Floats floats;
constexpr std::size_t mostLanes = HWY_MAX_BYTES / sizeof(float);
constexpr float infinity = std::numeric_limits<float>::infinity();

HWY_INLINE Vector all(float value)
{
    return hn::Set(floats, value);
}

/// For x ≤ 0. What would be denormal is 0, as those are slow in all that follows.
HWY_INLINE Vector expOfNegative(Vector x)
{
    const Vector lowest = all(-87.F);
    const Vector power = hn::IfThenZeroElse(hn::Lt(x, lowest), hn::Exp(floats, hn::Max(x, lowest)));
    return hn::IfThenElse(hn::IsNaN(x), x, power);
}

HWY_INLINE Vector logistic(Vector x)
{
    const Vector power = expOfNegative(hn::Neg(hn::Abs(x)));
    return hn::Div(hn::IfThenElse(hn::Lt(x, all(0)), power, all(1)), hn::Add(power, all(1)));
}

/// The standard normal distribution, by formula 7.1.26 of Abramowitz and Stegun, which is within 1e-7.
HWY_INLINE Vector normalDistribution(Vector x)
{
    const Vector z = hn::Mul(hn::Abs(x), all(1 / std::numbers::sqrt2_v<float>));
    const Vector t = hn::Div(all(1), hn::MulAdd(z, all(0.3275911F), all(1)));
    Vector sum = all(1.061405429F);
    for (const float coefficient : {-1.453152027F, 1.421413741F, -0.284496736F, 0.254829592F, 0.F})
        sum = hn::MulAdd(sum, t, all(coefficient));
    const Vector tail = hn::Mul(hn::Mul(sum, all(0.5F)), expOfNegative(hn::Neg(hn::Mul(z, z))));
    return hn::IfThenElse(hn::Lt(x, all(0)), tail, hn::Sub(all(1), tail));
}

HWY_INLINE Vector valueOf(Unary function, Vector x)
{
    if (function == Unary::Relu)
        return hn::IfThenZeroElse(hn::Lt(x, all(0)), x);
    if (function == Unary::Gelu)
        return hn::Mul(x, normalDistribution(x));
    if (function == Unary::GeluTanh) {
        // (1 + tanh u) / 2 is the logistic function of 2u.
        constexpr float factor = 2 * std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
        return hn::Mul(x,
                       logistic(hn::Mul(x, hn::MulAdd(hn::Mul(x, x), all(factor * 0.044715F), all(factor)))));
    }
    return function == Unary::Silu ? hn::Mul(x, logistic(x)) : logistic(x);
}

/// The lanes past the end hold `filler`.
HWY_INLINE Vector loadUpTo(const float* in, std::int64_t count, float filler)
{
    if (count >= std::int64_t(hn::Lanes(floats)))
        return hn::LoadU(floats, in);
    std::array<float, mostLanes> lanes{};
    std::fill(std::copy_n(in, count, lanes.begin()), lanes.end(), filler);
    return hn::LoadU(floats, lanes.data());
}

HWY_INLINE void storeUpTo(Vector values, std::int64_t count, float* out)
{
    if (count >= std::int64_t(hn::Lanes(floats)))
        return hn::StoreU(values, floats, out);
    std::array<float, mostLanes> lanes{};
    hn::StoreU(values, floats, lanes.data());
    std::copy_n(lanes.begin(), count, out);
}

} // namespace

void mapOnTarget(Unary function, const float* in, std::int64_t count, float* out)
{
    for (std::int64_t done = 0; done < count; done += std::int64_t(hn::Lanes(floats)))
        storeUpTo(valueOf(function, loadUpTo(in + done, count - done, 0)), count - done, out + done);
}

void softmaxOnTarget(const float* in, std::int64_t count, float* out)
{
    const auto lanes = std::int64_t(hn::Lanes(floats));
    Vector largest = all(-infinity);
    for (std::int64_t done = 0; done < count; done += lanes)
        largest = hn::Max(largest, loadUpTo(in + done, count - done, -infinity));
    largest = hn::MaxOfLanes(floats, largest);

    Vector sum = all(0);
    for (std::int64_t done = 0; done < count; done += lanes) {
        const Vector power = expOfNegative(hn::Sub(loadUpTo(in + done, count - done, -infinity), largest));
        sum = hn::Add(sum, power);
        storeUpTo(power, count - done, out + done);
    }
    sum = hn::SumOfLanes(floats, sum);
    for (std::int64_t done = 0; done < count; done += lanes)
        storeUpTo(hn::Div(loadUpTo(out + done, count - done, 0), sum), count - done, out + done);
}

} // namespace tensorscope::inference::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope::inference {

HWY_EXPORT(mapOnTarget);
HWY_EXPORT(softmaxOnTarget);

bool hasFloatKernel(Unary function)
{
    return function == Unary::Relu || function == Unary::Gelu || function == Unary::GeluTanh
        || function == Unary::Silu || function == Unary::Sigmoid;
}

void mapFloats(Unary function, const float* in, std::int64_t count, float* out)
{
    HWY_DYNAMIC_DISPATCH(mapOnTarget)(function, in, count, out);
}

void softmaxOfRow(const float* in, std::int64_t count, float* out)
{
    HWY_DYNAMIC_DISPATCH(softmaxOnTarget)(in, count, out);
}

} // namespace tensorscope::inference
#endif
