// A full-size table fits no cache, so the time goes in waiting for its rows. A level's addresses are
// therefore all worked out first, in vectors along the points, which leaves a short loop with many reads in
// flight.

#include "model/nerf/hashgrid/GridKernel.h"

#include <array>

#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/nerf/hashgrid/GridKernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/cache_control.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tensorscope::nerf::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Rows = hn::RebindToUnsigned<Floats>;

/// The eight vertices around each point. Bit `a` of a corner picks the far side along axis `a`.
struct Corners {
    alignas(64) std::uint32_t rows[8][GridLookup::mostColumns];
    alignas(64) float weights[8][GridLookup::mostColumns];
};

template <bool IsHashed>
void findCorners(const GridLookup& lookup, const GridLevel level, Corners& corners)
{
    const Floats floats;
    const Rows rows;
    const std::uint32_t factors[3]{1, IsHashed ? 2654435761U : level.side,
                                   IsHashed ? 805459861U : level.side * level.side};
    for (std::size_t column = 0; column < lookup.columns; column += hn::Lanes(floats)) {
        hn::Vec<Rows> terms[3][2];
        hn::Vec<Floats> shares[3][2];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            const auto place = hn::MulAdd(hn::LoadU(floats, lookup.points + axis * lookup.columns + column),
                                          hn::Set(floats, level.scale), hn::Set(floats, level.shift));
            const auto cell = hn::ConvertTo(hn::RebindToSigned<Floats>(), place);
            shares[axis][1] = hn::Sub(place, hn::ConvertTo(floats, cell));
            shares[axis][0] = hn::Sub(hn::Set(floats, 1), shares[axis][1]);
            terms[axis][0] = hn::Mul(hn::BitCast(rows, cell), hn::Set(rows, factors[axis]));
            terms[axis][1] = hn::Add(terms[axis][0], hn::Set(rows, factors[axis]));
        }
#pragma GCC unroll 8
        for (int corner = 0; corner < 8; ++corner) {
            const int x = corner & 1;
            const int y = corner >> 1 & 1;
            const int z = corner >> 2;
            auto row = hn::And(hn::Xor(terms[0][x], hn::Xor(terms[1][y], terms[2][z])),
                               hn::Set(rows, level.rows - 1));
            if constexpr (!IsHashed) {
                // Only a vertex on the far faces wraps around, and then once.
                row = hn::Add(terms[0][x], hn::Add(terms[1][y], terms[2][z]));
                row = hn::Min(row, hn::Sub(row, hn::Set(rows, level.rows)));
            }
            hn::Store(row, rows, corners.rows[corner] + column);
            hn::Store(hn::Mul(shares[0][x], hn::Mul(shares[1][y], shares[2][z])), floats,
                      corners.weights[corner] + column);
        }
    }
}

/// What to read of one level.
struct Reads {
    const Corners* corners;
    const float* table;
};

/// Meanwhile it sends for the next level's rows.
template <std::size_t Features>
void blendCorners(const Reads own, const Reads next, std::size_t columns, float* HWY_RESTRICT out)
{
    const hn::CappedTag<float, Features> features;
    for (std::size_t column = 0; column < columns; ++column) {
        // The far side in x is nearly always in the same cache line.
#pragma GCC unroll 4
        for (int corner = 0; corner < 8; corner += 2)
            hwy::Prefetch(next.table + next.corners->rows[corner][column] * Features);
        float sums[Features];
        for (std::size_t first = 0; first < Features; first += hn::Lanes(features)) {
            auto sum = hn::Zero(features);
#pragma GCC unroll 8
            for (int corner = 0; corner < 8; ++corner) {
                const auto row =
                    hn::LoadU(features, own.table + own.corners->rows[corner][column] * Features + first);
                sum = hn::MulAdd(row, hn::Set(features, own.corners->weights[corner][column]), sum);
            }
            hn::StoreU(sum, features, sums + first);
        }
#pragma GCC unroll 8
        for (std::size_t feature = 0; feature < Features; ++feature)
            out[feature * columns + column] = sums[feature];
    }
}

template <std::size_t Features>
void lookUpLevels(const GridLookup& lookup)
{
    const auto find = [&](const GridLevel& level, Corners& corners) HWY_ATTR {
        (level.side == 0 ? findCorners<true> : findCorners<false>)(lookup, level, corners);
    };
    std::array<Corners, 2> corners;
    find(lookup.levels.front(), corners[0]);
    const float* table = lookup.table;
    for (std::size_t index = 0; index < lookup.levels.size(); ++index) {
        const Reads own{&corners[index % 2], table};
        Reads next = own;
        if (index + 1 < lookup.levels.size()) {
            find(lookup.levels[index + 1], corners[1 - index % 2]);
            table += lookup.levels[index].rows * Features;
            next = {&corners[1 - index % 2], table};
        }
        blendCorners<Features>(own, next, lookup.columns, lookup.out + index * lookup.columns * Features);
    }
}

} // namespace

void lookUpGridOnTarget(const GridLookup& lookup)
{
    if (lookup.features == 1)
        lookUpLevels<1>(lookup);
    else if (lookup.features == 2)
        lookUpLevels<2>(lookup);
    else if (lookup.features == 4)
        lookUpLevels<4>(lookup);
    else
        lookUpLevels<8>(lookup);
}

} // namespace tensorscope::nerf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope::nerf {

HWY_EXPORT(lookUpGridOnTarget);

void lookUpGrid(const GridLookup& lookup)
{
    HWY_DYNAMIC_DISPATCH(lookUpGridOnTarget)(lookup);
}

} // namespace tensorscope::nerf
#endif
