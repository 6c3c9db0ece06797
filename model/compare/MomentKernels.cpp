#include "model/compare/MomentKernels.h"

#include <limits>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/compare/MomentKernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tensorscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

FloatExtent extentOnTarget(const float* values, std::size_t count)
{
    const hn::ScalableTag<float> floats;
    const hn::RebindToSigned<decltype(floats)> counters;
    auto low = hn::Set(floats, std::numeric_limits<float>::infinity());
    auto high = hn::Neg(low);
    auto zeros = hn::Zero(counters);
    FloatExtent extent;
    for (std::size_t run = 0; run < count; run += momentRun) {
        auto sum = hn::Zero(floats);
        for (std::size_t index = run; index < run + momentRun; index += hn::Lanes(floats)) {
            const auto value = hn::LoadU(floats, values + index);
            sum = hn::Add(sum, value);
            low = hn::Min(low, value);
            high = hn::Max(high, value);
            // A true lane is -1.
            zeros = hn::Sub(zeros,
                            hn::BitCast(counters, hn::VecFromMask(floats, hn::Eq(value, hn::Zero(floats)))));
        }
        extent.sum += hn::GetLane(hn::SumOfLanes(floats, sum));
    }
    extent.min = hn::GetLane(hn::MinOfLanes(floats, low));
    extent.max = hn::GetLane(hn::MaxOfLanes(floats, high));
    extent.zeros = hn::GetLane(hn::SumOfLanes(counters, zeros));
    return extent;
}

std::array<double, 4> sumPowersOnTarget(const float* values, std::size_t count, float scale, float centre)
{
    const hn::ScalableTag<float> floats;
    const auto scales = hn::Set(floats, scale);
    const auto centres = hn::Set(floats, centre);
    std::array<double, 4> sums{};
    for (std::size_t run = 0; run < count; run += momentRun) {
        auto first = hn::Zero(floats);
        auto second = hn::Zero(floats);
        auto third = hn::Zero(floats);
        auto fourth = hn::Zero(floats);
        for (std::size_t index = run; index < run + momentRun; index += hn::Lanes(floats)) {
            const auto distance = hn::MulSub(hn::LoadU(floats, values + index), scales, centres);
            const auto square = hn::Mul(distance, distance);
            first = hn::Add(first, distance);
            second = hn::Add(second, square);
            third = hn::MulAdd(square, distance, third);
            fourth = hn::MulAdd(square, square, fourth);
        }
        sums[0] += hn::GetLane(hn::SumOfLanes(floats, first));
        sums[1] += hn::GetLane(hn::SumOfLanes(floats, second));
        sums[2] += hn::GetLane(hn::SumOfLanes(floats, third));
        sums[3] += hn::GetLane(hn::SumOfLanes(floats, fourth));
    }
    return sums;
}

} // namespace tensorscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope {

HWY_EXPORT(extentOnTarget);
HWY_EXPORT(sumPowersOnTarget);

FloatExtent extentOf(std::span<const float> values)
{
    return HWY_DYNAMIC_DISPATCH(extentOnTarget)(values.data(), values.size());
}

std::array<double, 4> sumPowers(std::span<const float> values, float scale, float centre)
{
    return HWY_DYNAMIC_DISPATCH(sumPowersOnTarget)(values.data(), values.size(), scale, centre);
}

} // namespace tensorscope
#endif
