#include "model/tensor/FloatKernels.h"

#include <algorithm>
#include <limits>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/tensor/FloatKernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tensorscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

FloatSums sumFloatsOnTarget(const float* values, std::size_t count)
{
    const hn::ScalableTag<double> doubles;
    const hn::Rebind<float, decltype(doubles)> floats;
    const std::size_t lanes = hn::Lanes(doubles);

    auto evenSum = hn::Zero(doubles);
    auto oddSum = hn::Zero(doubles);
    auto low = hn::Set(floats, std::numeric_limits<float>::infinity());
    auto high = hn::Neg(low);
    FloatSums result;
    std::size_t index = 0;
    for (; index + 2 * lanes <= count; index += 2 * lanes) {
        const auto even = hn::LoadU(floats, values + index);
        const auto odd = hn::LoadU(floats, values + index + lanes);
        evenSum = hn::Add(evenSum, hn::PromoteTo(doubles, even));
        oddSum = hn::Add(oddSum, hn::PromoteTo(doubles, odd));
        low = hn::Min(low, hn::Min(even, odd));
        high = hn::Max(high, hn::Max(even, odd));
        result.zeros += std::int64_t(hn::CountTrue(floats, hn::Eq(even, hn::Zero(floats))));
        result.zeros += std::int64_t(hn::CountTrue(floats, hn::Eq(odd, hn::Zero(floats))));
    }
    result.sum = hn::GetLane(hn::SumOfLanes(doubles, hn::Add(evenSum, oddSum)));
    result.min = hn::GetLane(hn::MinOfLanes(floats, low));
    result.max = hn::GetLane(hn::MaxOfLanes(floats, high));
    for (; index < count; ++index) {
        result.sum += values[index];
        result.min = std::min(result.min, values[index]);
        result.max = std::max(result.max, values[index]);
        result.zeros += values[index] == 0;
    }
    return result;
}

double sumSquaredDistancesOnTarget(const float* values, std::size_t count, double centre)
{
    const hn::ScalableTag<double> doubles;
    const hn::Rebind<float, decltype(doubles)> floats;
    const std::size_t lanes = hn::Lanes(doubles);

    const auto centres = hn::Set(doubles, centre);
    auto evenSum = hn::Zero(doubles);
    auto oddSum = hn::Zero(doubles);
    std::size_t index = 0;
    for (; index + 2 * lanes <= count; index += 2 * lanes) {
        const auto even = hn::Sub(hn::PromoteTo(doubles, hn::LoadU(floats, values + index)), centres);
        const auto odd = hn::Sub(hn::PromoteTo(doubles, hn::LoadU(floats, values + index + lanes)), centres);
        evenSum = hn::MulAdd(even, even, evenSum);
        oddSum = hn::MulAdd(odd, odd, oddSum);
    }
    double sum = hn::GetLane(hn::SumOfLanes(doubles, hn::Add(evenSum, oddSum)));
    for (; index < count; ++index)
        sum += (values[index] - centre) * (values[index] - centre);
    return sum;
}

template <class Tag>
HWY_INLINE void widenLanes(Tag floats, const float* values, float* lows, float* highs)
{
    const auto value = hn::LoadU(floats, values);
    const auto low = hn::LoadU(floats, lows);
    const auto high = hn::LoadU(floats, highs);
    hn::StoreU(hn::IfThenElse(hn::Lt(value, low), value, low), floats, lows);
    hn::StoreU(hn::IfThenElse(hn::Or(hn::Gt(value, high), hn::IsNaN(value)), value, high), floats, highs);
}

void widenExtremesOnTarget(const float* values, std::size_t count, float* lows, float* highs)
{
    const hn::ScalableTag<float> floats;
    std::size_t index = 0;
    for (; index + hn::Lanes(floats) <= count; index += hn::Lanes(floats))
        widenLanes(floats, values + index, lows + index, highs + index);
    for (; index < count; ++index)
        widenLanes(hn::CappedTag<float, 1>(), values + index, lows + index, highs + index);
}

std::int64_t decodeBFloat16OnTarget(const std::uint16_t* halves, std::int64_t count, float* out)
{
    const hn::ScalableTag<float> floats;
    const hn::RebindToUnsigned<decltype(floats)> words;
    const hn::Rebind<std::uint16_t, decltype(floats)> narrow;
    const auto lanes = std::int64_t(hn::Lanes(floats));
    std::int64_t done = 0;
    for (; done + lanes <= count; done += lanes) {
        const auto bits = hn::ShiftLeft<16>(hn::PromoteTo(words, hn::LoadU(narrow, halves + done)));
        hn::StoreU(hn::BitCast(floats, bits), floats, out + done);
    }
    return done;
}

} // namespace tensorscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope {

HWY_EXPORT(sumFloatsOnTarget);
HWY_EXPORT(sumSquaredDistancesOnTarget);
HWY_EXPORT(widenExtremesOnTarget);
HWY_EXPORT(decodeBFloat16OnTarget);

std::int64_t decodeBFloat16(const std::byte* elements, std::int64_t count, float* out)
{
    return HWY_DYNAMIC_DISPATCH(decodeBFloat16OnTarget)(reinterpret_cast<const std::uint16_t*>(elements),
                                                        count, out);
}

void widenExtremes(std::span<const float> values, float* lows, float* highs)
{
    HWY_DYNAMIC_DISPATCH(widenExtremesOnTarget)(values.data(), values.size(), lows, highs);
}

FloatSums sumFloats(std::span<const float> values)
{
    return HWY_DYNAMIC_DISPATCH(sumFloatsOnTarget)(values.data(), values.size());
}

double sumSquaredDistances(std::span<const float> values, double centre)
{
    return HWY_DYNAMIC_DISPATCH(sumSquaredDistancesOnTarget)(values.data(), values.size(), centre);
}

} // namespace tensorscope
#endif
