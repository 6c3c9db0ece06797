#include "model/nerf/splats/Splatting.h"

#include "model/core/Parallel.h"

#include <numbers>

// Arrays of vectors cannot be formed of those that have no fixed size.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/nerf/splats/Splatting.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tensorscope::nerf::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using enum GaussianSet::Value;
constexpr std::ptrdiff_t blockSize = GaussianSet::blockSize;
using Floats = hn::CappedTag<float, blockSize>;
constexpr int lanes = int(hn::MaxLanes(Floats()));
using Lanes = hn::Vec<Floats>;
using Mask = hn::Mask<Floats>;

struct Triple {
    Lanes x;
    Lanes y;
    Lanes z;
};

HWY_INLINE Lanes all(double value)
{
    return hn::Set(Floats(), float(value));
}

HWY_INLINE Triple tripleOf(const Vec3& vector)
{
    return {all(vector[0]), all(vector[1]), all(vector[2])};
}

HWY_INLINE Lanes valueAt(const float* block, std::ptrdiff_t which)
{
    return hn::LoadU(Floats(), block + which * blockSize);
}

HWY_INLINE Lanes dot(const Triple& left, const Triple& right)
{
    return hn::MulAdd(left.x, right.x, hn::MulAdd(left.y, right.y, left.z * right.z));
}

HWY_INLINE Triple cross(const Triple& left, const Triple& right)
{
    return {hn::MulSub(left.y, right.z, left.z * right.y), hn::MulSub(left.z, right.x, left.x * right.z),
            hn::MulSub(left.x, right.y, left.y * right.x)};
}

/// `(left + factor right) gain`
HWY_INLINE Triple combined(const Triple& left, Lanes factor, const Triple& right, Lanes gain)
{
    return {hn::MulAdd(factor, right.x, left.x) * gain, hn::MulAdd(factor, right.y, left.y) * gain,
            hn::MulAdd(factor, right.z, left.z) * gain};
}

/// `diag(s) Qᵀ direction`, whose squared length is the Gaussians' variance along the direction.
HWY_INLINE Triple spreadAlong(const Triple& direction, const float* shape)
{
    const Triple axis{valueAt(shape, TurnX), valueAt(shape, TurnY), valueAt(shape, TurnZ)};
    const Triple once = cross(axis, direction);
    const Triple change = combined(cross(axis, once), hn::Neg(valueAt(shape, TurnW)), once, all(2));
    return {(direction.x + change.x) * valueAt(shape, ScaleX),
            (direction.y + change.y) * valueAt(shape, ScaleY),
            (direction.z + change.z) * valueAt(shape, ScaleZ)};
}

/// The polynomials are those of `harmonicsOf`.
HWY_INLINE Triple colourTowards(const Triple& offset, const float* colours, int harmonics)
{
    const Lanes shrink = all(1) / hn::Sqrt(dot(offset, offset));
    const Lanes x = offset.x * shrink;
    const Lanes y = offset.y * shrink;
    const Lanes z = offset.z * shrink;
    const Lanes basis[]{all(0.28209479),
                        all(-0.48860251) * y,
                        all(0.48860251) * z,
                        all(-0.48860251) * x,
                        all(1.09254843) * x * y,
                        all(-1.09254843) * y * z,
                        all(0.31539157) * (all(3) * z * z - all(1)),
                        all(-1.09254843) * x * z,
                        all(0.54627422) * (x * x - y * y),
                        all(-0.59004359) * y * (all(3) * x * x - y * y),
                        all(2.89061144) * x * y * z,
                        all(-0.45704580) * y * (all(5) * z * z - all(1)),
                        all(0.37317633) * z * (all(5) * z * z - all(3)),
                        all(-0.45704580) * x * (all(5) * z * z - all(1)),
                        all(1.44530572) * z * (x * x - y * y),
                        all(-0.59004359) * x * (x * x - all(3) * y * y)};
    Triple sum{all(0.5), all(0.5), all(0.5)};
    for (std::ptrdiff_t harmonic = 0; harmonic < harmonics; ++harmonic) {
        sum = {hn::MulAdd(basis[harmonic], valueAt(colours, 3 * harmonic), sum.x),
               hn::MulAdd(basis[harmonic], valueAt(colours, 3 * harmonic + 1), sum.y),
               hn::MulAdd(basis[harmonic], valueAt(colours, 3 * harmonic + 2), sum.z)};
    }
    return {hn::Max(sum.x, all(0)), hn::Max(sum.y, all(0)), hn::Max(sum.z, all(0))};
}

/// Evenly spread from 0 to 1, and the same in every picture, so that a thinned one does not flicker.
HWY_INLINE Lanes lotsFrom(std::int64_t firstNumber)
{
    const hn::RebindToUnsigned<Floats> words;
    const auto golden = hn::Iota(words, std::uint32_t(firstNumber)) * hn::Set(words, 2654435769U);
    return hn::BitCast(Floats(), hn::Or(hn::ShiftRight<9>(golden), hn::BitCast(words, all(1)))) - all(1);
}

HWY_INLINE Mask isWithin(Lanes value, Lanes low, Lanes high)
{
    return hn::And(hn::Ge(value, low), hn::Le(value, high));
}

class Splatter {
public:
    Splatter(const Pinhole& camera, const SplatOptions& options, int harmonics)
        : m_options(options)
        , m_harmonics(harmonics)
    {
        const Eigen::Matrix3d toCamera = camera.pose.linear().inverse();
        m_eye = tripleOf(camera.eye());
        m_right = tripleOf(toCamera.row(0).transpose());
        m_down = tripleOf(-toCamera.row(1).transpose());
        m_forward = tripleOf(-toCamera.row(2).transpose());
        const Box clip = options.clip.value_or(Box::cube(-1e38, 1e38));
        m_low = tripleOf(clip.corner(0));
        m_high = tripleOf(clip.corner(7));
        m_across = sideOf(camera.size.width(), camera.focal, camera.centre().x());
        m_upright = sideOf(camera.size.height(), camera.focalY(), camera.centre().y());
    }

    /// Of a vector of Gaussians. Gives the end of the splats that it wrote.
    HWY_INLINE Splat* splat(const float* shape, const float* colours, std::int64_t number, Splat* out) const
    {
        const Triple centre{valueAt(shape, X), valueAt(shape, Y), valueAt(shape, Z)};
        const Triple offset{centre.x - m_eye.x, centre.y - m_eye.y, centre.z - m_eye.z};
        const Lanes depth = dot(offset, m_forward);
        Mask shows =
            hn::And(hn::And(hn::Gt(depth, all(Splat::nearestDepth)), isWithin(centre.x, m_low.x, m_high.x)),
                    hn::And(isWithin(centre.y, m_low.y, m_high.y), isWithin(centre.z, m_low.z, m_high.z)));
        if (hn::AllFalse(Floats(), shows))
            return out;

        const Lanes nearness = all(1) / depth;
        const auto [x, spreadX] = alongSide(m_across, m_right, offset, nearness, shape);
        const auto [y, spreadY] = alongSide(m_upright, m_down, offset, nearness, shape);
        const Lanes sharpX = dot(spreadX, spreadX);
        const Lanes sharpY = dot(spreadY, spreadY);
        const Triple area = cross(spreadX, spreadY);
        const Lanes sharpDeterminant = dot(area, area);
        const Lanes blur = all(m_options.blur);
        const Lanes determinant = hn::MulAdd(blur, sharpX + sharpY + blur, sharpDeterminant);

        Lanes opacity = valueAt(shape, Opacity);
        if (m_options.freeBlur < m_options.blur) {
            const Lanes free = all(m_options.freeBlur);
            opacity =
                opacity * hn::Sqrt(hn::MulAdd(free, sharpX + sharpY + free, sharpDeterminant) / determinant);
        }
        shows = hn::And(shows, hn::Gt(opacity, lotsFrom(number) * all(m_options.thinning)));
        const Lanes level = hn::Log2(Floats(), hn::Max(opacity, all(std::max(m_options.thinning, 1e-6F))));

        const Lanes fall = all(0.5 * std::numbers::log2e);
        const Lanes reachSquared = (level - all(Splat::faintestLevel)) / fall;
        const Lanes varianceX = sharpX + blur;
        const Lanes reachX = hn::Sqrt(reachSquared * varianceX);
        const Lanes reachY = hn::Sqrt(reachSquared * (sharpY + blur));
        // A NaN, as from too faint a splat or an overflow, fails these too.
        shows = hn::And(hn::And(shows, hn::Lt(determinant, all(1e36))),
                        hn::And(isWithin(x, hn::Neg(reachX), m_across.last + reachX),
                                isWithin(y, hn::Neg(reachY), m_upright.last + reachY)));
        if (hn::AllFalse(Floats(), shows))
            return out;

        const Triple colour = colourTowards(offset, colours, m_harmonics);
        const Lanes narrowness = all(1) / varianceX;
        const Lanes members[]{x,
                              y,
                              level,
                              fall * narrowness,
                              fall * varianceX / determinant,
                              dot(spreadX, spreadY) * narrowness,
                              reachX,
                              reachY,
                              colour.x,
                              colour.y,
                              colour.z,
                              depth};
        return writeShown(members, shows, out);
    }

private:
    /// One of the picture's two axes.
    struct Side {
        Lanes focal;
        Lanes middle;
        Lanes last;
        /// Far outside the picture the projection is no longer linear, so its slope is held at this.
        Lanes mostSlope;
    };

    struct OnSide {
        Lanes position;
        Triple spread;
    };

    static Side sideOf(int pixels, double focal, double centre)
    {
        return {all(focal), all(centre - 0.5), all(pixels - 1), all(1.3 * pixels / (2 * focal))};
    }

    HWY_INLINE OnSide alongSide(const Side& side, const Triple& axis, const Triple& offset, Lanes nearness,
                                const float* shape) const
    {
        const Lanes slope = dot(offset, axis) * nearness;
        const Lanes held = hn::Min(hn::Max(slope, hn::Neg(side.mostSlope)), side.mostSlope);
        return {hn::MulAdd(slope, side.focal, side.middle),
                spreadAlong(combined(axis, hn::Neg(held), m_forward, side.focal * nearness), shape)};
    }

    static constexpr int splatMembers = sizeof(Splat) / sizeof(float);

    HWY_INLINE static Splat* writeShown(const Lanes (&members)[splatMembers], Mask shows, Splat* out)
    {
        float values[splatMembers][lanes];
        for (int member = 0; member < splatMembers; ++member)
            hn::StoreU(members[member], Floats(), values[member]);
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(Floats(), shows, bits.data());
        for (unsigned left = bits[0]; left != 0; left &= left - 1) {
            const int lane = std::countr_zero(left);
            *out++ = {values[0][lane], values[1][lane], values[2][lane],
                      values[3][lane], values[4][lane], values[5][lane],
                      values[6][lane], values[7][lane], {values[8][lane], values[9][lane], values[10][lane]},
                      values[11][lane]};
        }
        return out;
    }

    Triple m_eye;
    Triple m_right;
    Triple m_down;
    Triple m_forward;
    Triple m_low;
    Triple m_high;
    Side m_across;
    Side m_upright;
    const SplatOptions& m_options;
    int m_harmonics;
};

} // namespace

Splat* splatBatchOnTarget(const GaussianSet& gaussians, std::int64_t index, const Pinhole& camera,
                          const SplatOptions& options, Splat* out)
{
    const GaussianSet::Batch& batch = gaussians.batches()[index];
    const Splatter splatter(camera, options, gaussians.harmonics());
    const std::ptrdiff_t count = batch.blocks() * blockSize;
    for (std::ptrdiff_t first = 0; first < count; first += blockSize) {
        for (std::ptrdiff_t lane = 0; lane < blockSize; lane += lanes) {
            out = splatter.splat(&batch.shapes[first * ShapeValues + lane],
                                 &batch.colours[first * 3 * gaussians.harmonics() + lane],
                                 index * GaussianSet::batchSize + first + lane, out);
        }
    }
    return out;
}

} // namespace tensorscope::nerf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope::nerf {

HWY_EXPORT(splatBatchOnTarget);

std::vector<SplatBatch> splatsOf(const GaussianSet& gaussians, const Pinhole& camera,
                                 const SplatOptions& options, const Task& task)
{
    std::vector<SplatBatch> batches(gaussians.batches().size());
    parallelFor(std::ssize(batches), task, [&](std::int64_t index) {
        const auto room = std::make_unique_for_overwrite<Splat[]>(GaussianSet::batchSize);
        auto& [splats, tops, bottoms] = batches[index];
        splats.assign(room.get(), HWY_DYNAMIC_DISPATCH(splatBatchOnTarget)(gaussians, index, camera, options,
                                                                           room.get()));
        tops.resize(splats.size());
        bottoms.resize(splats.size());
        for (std::size_t place = 0; place < splats.size(); ++place) {
            tops[place] = splats[place].y - splats[place].reachY;
            bottoms[place] = splats[place].y + splats[place].reachY;
        }
    });
    return batches;
}

} // namespace tensorscope::nerf
#endif
