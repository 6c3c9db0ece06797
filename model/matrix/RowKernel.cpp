#include "model/matrix/RowKernel.h"

// The sums are an array of vectors, which those of no fixed size cannot form.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/matrix/RowKernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tensorscope::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;

HWY_INLINE hn::Vec<Doubles> loadDoubles(const double* values)
{
    return hn::LoadU(Doubles(), values);
}

HWY_INLINE hn::Vec<Doubles> loadDoubles(const float* values)
{
    return hn::PromoteTo(Doubles(), hn::LoadU(hn::Rebind<float, Doubles>(), values));
}

/// So few rows stay in the cache for their second use, during which the next ones are fetched.
template <int Count, class T>
HWY_INLINE void sweepGroup(const T* values, const RowSweep& sweep, double* left, std::int64_t ahead)
{
    const Doubles doubles;
    const auto lanes = std::int64_t(hn::Lanes(doubles));
    const std::int64_t columns = sweep.columns;
    const std::int64_t whole = columns - columns % lanes;
    const double* right = sweep.right;
    double* sum = sweep.sum;

    hn::Vec<Doubles> parts[Count];
#pragma GCC unroll 8
    for (int row = 0; row < Count; ++row)
        parts[row] = hn::Zero(doubles);
    for (std::int64_t column = 0; column < whole; column += lanes) {
        const auto factor = loadDoubles(right + column);
#pragma GCC unroll 8
        for (int row = 0; row < Count; ++row)
            parts[row] = hn::MulAdd(loadDoubles(values + row * columns + column), factor, parts[row]);
    }
#pragma GCC unroll 8
    for (int row = 0; row < Count; ++row) {
        double product = hn::GetLane(hn::SumOfLanes(doubles, parts[row]));
        for (std::int64_t column = whole; column < columns; ++column)
            product += values[row * columns + column] * right[column];
        left[row] = product + sweep.keep * left[row];
        for (std::int64_t column = whole; column < columns; ++column)
            sum[column] += values[row * columns + column] * left[row];
        parts[row] = hn::Set(doubles, left[row]);
    }
    for (std::int64_t column = 0; column < whole; column += lanes) {
        auto total = loadDoubles(sum + column);
#pragma GCC unroll 8
        for (int row = 0; row < Count; ++row) {
            __builtin_prefetch(values + ahead + row * columns + column, 0, 2);
            total = hn::MulAdd(loadDoubles(values + row * columns + column), parts[row], total);
        }
        hn::StoreU(total, doubles, sum + column);
    }
}

template <class T>
HWY_INLINE void sweepAll(const T* values, const RowSweep& sweep)
{
    constexpr int group = 4;
    std::int64_t row = 0;
    for (; row + group <= sweep.rows; row += group) {
        const std::int64_t ahead = row + group + group <= sweep.rows ? group * sweep.columns : 0;
        sweepGroup<group>(values + row * sweep.columns, sweep, sweep.left + row, ahead);
    }
    for (; row < sweep.rows; ++row)
        sweepGroup<1>(values + row * sweep.columns, sweep, sweep.left + row, 0);
}

} // namespace

void sweepFloatRows(const float* values, const RowSweep& sweep)
{
    sweepAll(values, sweep);
}

void sweepDoubleRows(const double* values, const RowSweep& sweep)
{
    sweepAll(values, sweep);
}

} // namespace tensorscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope {

HWY_EXPORT(sweepFloatRows);
HWY_EXPORT(sweepDoubleRows);

void sweepRows(const float* values, const RowSweep& sweep)
{
    HWY_DYNAMIC_DISPATCH(sweepFloatRows)(values, sweep);
}

void sweepRows(const double* values, const RowSweep& sweep)
{
    HWY_DYNAMIC_DISPATCH(sweepDoubleRows)(values, sweep);
}

} // namespace tensorscope
#endif
