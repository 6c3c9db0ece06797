#include "model/nerf/dense/UnitKernels.h"

#include <algorithm>

// A tile is an array of vectors, which those of no fixed size cannot form.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/nerf/dense/UnitKernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tensorscope::nerf::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;

constexpr std::size_t lanes = hn::MaxLanes(Floats());
constexpr int vectorsInTile = 3;

/// Its twelve sums stay in registers.
HWY_INLINE void multiplyTile(const UnitProduct& product, const float* packed, const float* in, float* out,
                             int units)
{
    const Floats floats;
    hn::Vec<Floats> sums[unitsInTile][vectorsInTile];
#pragma GCC unroll 4
    for (int unit = 0; unit < unitsInTile; ++unit)
        sums[unit][0] = sums[unit][1] = sums[unit][2] = hn::Set(floats, packed[unit]);

    for (int input = 0; input < product.inputs; ++input, in += product.columns) {
        packed += unitsInTile;
        const auto first = hn::LoadU(floats, in);
        const auto second = hn::LoadU(floats, in + lanes);
        const auto third = hn::LoadU(floats, in + 2 * lanes);
#pragma GCC unroll 4
        for (int unit = 0; unit < unitsInTile; ++unit) {
            const auto weight = hn::Set(floats, packed[unit]);
            sums[unit][0] = hn::MulAdd(weight, first, sums[unit][0]);
            sums[unit][1] = hn::MulAdd(weight, second, sums[unit][1]);
            sums[unit][2] = hn::MulAdd(weight, third, sums[unit][2]);
        }
    }

#pragma GCC unroll 4
    for (int unit = 0; unit < unitsInTile; ++unit) {
        if (unit == units)
            break;
#pragma GCC unroll 3
        for (int vector = 0; vector < vectorsInTile; ++vector) {
            auto sum = sums[unit][vector];
            // Max would lose a NaN on some processors.
            if (product.hasRelu)
                sum = hn::IfThenZeroElse(hn::Lt(sum, hn::Zero(floats)), sum);
            hn::StoreU(sum, floats, out + unit * product.columns + vector * lanes);
        }
    }
}

} // namespace

void multiplyUnitsOnTarget(const UnitProduct product)
{
    for (int unit = 0; unit < product.outputs; unit += unitsInTile) {
        const float* packed = product.packed + std::size_t(unit) * (product.inputs + 1);
        for (std::size_t column = 0; column < product.columns; column += vectorsInTile * lanes) {
            multiplyTile(product, packed, product.in + column, product.out + unit * product.columns + column,
                         std::min(unitsInTile, product.outputs - unit));
        }
    }
}

void applySoftplusOnTarget(float* values, std::size_t count, float sharpness)
{
    const Floats floats;
    // Below this the result would come near the denormal numbers, which are slow.
    const auto leastExponent = hn::Set(floats, -30);
    for (std::size_t first = 0; first < count; first += lanes) {
        const auto value = hn::LoadU(floats, values + first);
        const auto exponent = hn::Max(hn::Mul(hn::Abs(value), hn::Set(floats, -sharpness)), leastExponent);
        const auto rounding = hn::Log1p(floats, hn::Exp(floats, exponent));
        const auto rectified = hn::IfThenZeroElse(hn::Lt(value, hn::Zero(floats)), value);
        hn::StoreU(hn::MulAdd(rounding, hn::Set(floats, 1 / sharpness), rectified), floats, values + first);
    }
}

} // namespace tensorscope::nerf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope::nerf {

HWY_EXPORT(multiplyUnitsOnTarget);
HWY_EXPORT(applySoftplusOnTarget);

void multiplyUnits(const UnitProduct& product)
{
    HWY_DYNAMIC_DISPATCH(multiplyUnitsOnTarget)(product);
}

void applySoftplus(float* values, std::size_t count, float sharpness)
{
    HWY_DYNAMIC_DISPATCH(applySoftplusOnTarget)(values, count, sharpness);
}

} // namespace tensorscope::nerf
#endif
