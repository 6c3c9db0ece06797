#include "model/compare/DifferenceKernels.h"

#include <limits>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/compare/DifferenceKernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tensorscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Tag, class Stored>
HWY_INLINE hn::Vec<Tag> loadWidened(Tag tag, const Stored* values)
{
    if constexpr (std::is_same_v<Stored, hn::TFromD<Tag>>) {
        return hn::LoadU(tag, values);
    } else {
        const auto wide = hn::PromoteTo(tag, hn::LoadU(hn::Rebind<Stored, Tag>(), values));
        if constexpr (std::is_same_v<Stored, hwy::bfloat16_t>)
            return wide;
        // Where Highway emulates float16, it widens infinities and NaNs to finite numbers past the largest.
        const auto isSpecial = hn::Gt(hn::Abs(wide), hn::Set(tag, 65504));
        return hn::IfThenElse(isSpecial, hn::Set(tag, std::numeric_limits<float>::infinity()), wide);
    }
}

template <class Tag>
HWY_INLINE double total(Tag tag, hn::Vec<Tag> lanes)
{
    return hn::GetLane(hn::SumOfLanes(tag, lanes));
}

template <class Lane, class A, class B>
PairSums sumPairs(const A* valuesA, const B* valuesB, std::int64_t count, const Tolerance& tolerance)
{
    const hn::ScalableTag<Lane> tag;
    const hn::RebindToSigned<decltype(tag)> counters;
    const auto lanes = std::int64_t(hn::Lanes(tag));
    const auto relative = hn::Set(tag, Lane(tolerance.relative));
    const auto absolute = hn::Set(tag, Lane(tolerance.absolute));

    PairSums sums;
    auto changed = hn::Zero(counters);
    for (std::int64_t run = 0; run < count; run += kernelRun) {
        auto aa = hn::Zero(tag);
        auto bb = hn::Zero(tag);
        auto ab = hn::Zero(tag);
        auto dd = hn::Zero(tag);
        auto largest = hn::Zero(tag);
        for (std::int64_t index = run; index < run + kernelRun; index += lanes) {
            const auto a = loadWidened(tag, valuesA + index);
            const auto b = loadWidened(tag, valuesB + index);
            const auto distance = hn::Abs(hn::Sub(b, a));
            aa = hn::MulAdd(a, a, aa);
            bb = hn::MulAdd(b, b, bb);
            ab = hn::MulAdd(a, b, ab);
            dd = hn::MulAdd(distance, distance, dd);
            largest = hn::Max(largest, distance);

            auto allowed = absolute;
            if constexpr (std::is_same_v<Lane, double>)
                allowed = hn::MulAdd(relative, hn::Abs(a), absolute);
            // A true lane is -1.
            changed =
                hn::Sub(changed, hn::BitCast(counters, hn::VecFromMask(tag, hn::Gt(distance, allowed))));
        }
        sums.aa += total(tag, aa);
        sums.bb += total(tag, bb);
        sums.ab += total(tag, ab);
        sums.dd += total(tag, dd);
        if (!hn::AllFalse(tag, hn::Gt(largest, hn::Set(tag, Lane(sums.largest))))) {
            sums.largest = hn::GetLane(hn::MaxOfLanes(tag, largest));
            sums.largestRun = run;
        }
    }
    sums.changed = hn::GetLane(hn::SumOfLanes(counters, changed));
    return sums;
}

template <class A>
PairSums sumAgainst(const A* a, DType typeB, const std::byte* b, std::int64_t count)
{
    if (typeB == DType::BFloat16)
        return sumPairs<float>(a, reinterpret_cast<const hwy::bfloat16_t*>(b), count, {});
    if (typeB == DType::Float16)
        return sumPairs<float>(a, reinterpret_cast<const hwy::float16_t*>(b), count, {});
    return sumPairs<float>(a, reinterpret_cast<const float*>(b), count, {});
}

PairSums sumStoredOnTarget(DType typeA, const std::byte* a, DType typeB, const std::byte* b,
                           std::int64_t count)
{
    if (typeA == DType::BFloat16)
        return sumAgainst(reinterpret_cast<const hwy::bfloat16_t*>(a), typeB, b, count);
    if (typeA == DType::Float16)
        return sumAgainst(reinterpret_cast<const hwy::float16_t*>(a), typeB, b, count);
    return sumAgainst(reinterpret_cast<const float*>(a), typeB, b, count);
}

PairSums sumDoublesOnTarget(const double* a, const double* b, std::int64_t count, const Tolerance& tolerance)
{
    return sumPairs<double>(a, b, count, tolerance);
}

} // namespace tensorscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope {

HWY_EXPORT(sumStoredOnTarget);
HWY_EXPORT(sumDoublesOnTarget);

bool hasStoredKernel(DType dtype)
{
    return dtype == DType::BFloat16 || dtype == DType::Float16 || dtype == DType::Float32;
}

PairSums sumStoredPairs(DType typeA, const std::byte* a, DType typeB, const std::byte* b, std::int64_t count)
{
    return HWY_DYNAMIC_DISPATCH(sumStoredOnTarget)(typeA, a, typeB, b, count);
}

PairSums sumDoublePairs(const double* a, const double* b, std::int64_t count, const Tolerance& tolerance)
{
    return HWY_DYNAMIC_DISPATCH(sumDoublesOnTarget)(a, b, count, tolerance);
}

} // namespace tensorscope
#endif
