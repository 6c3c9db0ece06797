// A picture is drawn in tiles that are as wide as it, and at most 32 rows high. Each picks its splats and
// sorts them by itself, so memory does not grow with their size. A tile is cut into strips one vector wide,
// and a strip has a bit for each row that still lets light through. What is hidden costs only a look at
// those.

#include "model/nerf/splats/Blending.h"

#include "model/core/Parallel.h"

#include <numeric>

#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/nerf/splats/Blending.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tensorscope::nerf::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Most splats are only a few pixels wide, so longer vectors would be wasted.
using Floats = hn::CappedTag<float, 8>;
constexpr int lanes = int(hn::MaxLanes(Floats()));
using Lanes = hn::Vec<Floats>;

HWY_INLINE Lanes all(float value)
{
    return hn::Set(Floats(), value);
}

/// To a part in 100,000, for powers from -126 to 0.
HWY_INLINE Lanes twoToThe(Lanes power)
{
    const hn::RebindToSigned<Floats> integers;
    const auto whole = hn::NearestInt(power);
    const Lanes rest = power - hn::ConvertTo(Floats(), whole);
    Lanes sum = all(0.00957010F);
    sum = hn::MulAdd(sum, rest, all(0.05591786F));
    sum = hn::MulAdd(sum, rest, all(0.24024745F));
    sum = hn::MulAdd(sum, rest, all(0.69312181F));
    sum = hn::MulAdd(sum, rest, all(0.99999926F));
    return hn::BitCast(Floats(), hn::BitCast(integers, sum) + hn::ShiftLeft<23>(whole));
}

struct Queued {
    /// The bits of a positive float, which rise with it.
    std::uint32_t depth;
    /// Its batch times the size of a batch, plus its place in that.
    std::uint32_t number;
};

std::vector<Queued> splatsBetween(const std::vector<SplatBatch>& batches, float top, float bottom)
{
    std::vector<Queued> queue;
    for (std::size_t index = 0; index < batches.size(); ++index) {
        const SplatBatch& batch = batches[index];
        const std::size_t count = batch.splats.size();
        for (std::size_t first = 0; first < count; first += 64) {
            std::uint64_t hits = 0;
            const std::size_t now = std::min<std::size_t>(64, count - first);
            std::size_t done = 0;
            for (; done + lanes <= now; done += lanes) {
                std::array<std::uint8_t, 8> bits{};
                hn::StoreMaskBits(
                    Floats(),
                    hn::And(hn::Le(hn::LoadU(Floats(), &batch.tops[first + done]), all(bottom)),
                            hn::Ge(hn::LoadU(Floats(), &batch.bottoms[first + done]), all(top))),
                    bits.data());
                hits |= std::uint64_t(bits[0]) << done;
            }
            for (; done < now; ++done)
                hits |=
                    std::uint64_t(batch.tops[first + done] <= bottom && batch.bottoms[first + done] >= top)
                    << done;
            for (; hits != 0; hits &= hits - 1) {
                const std::size_t place = first + std::countr_zero(hits);
                queue.push_back({std::bit_cast<std::uint32_t>(batch.splats[place].depth),
                                 std::uint32_t(index * GaussianSet::batchSize + place)});
            }
        }
    }
    return queue;
}

/// A radix sort, which keeps the order of equal depths.
void sortByDepth(std::vector<Queued>& queue)
{
    constexpr int digitBits = 11;
    constexpr std::uint32_t digits = 1 << digitBits;
    std::vector<Queued> other(queue.size());
    for (int shift = 0; shift < 32; shift += digitBits) {
        std::array<std::uint32_t, digits> places{};
        for (const Queued& queued : queue)
            ++places[(queued.depth >> shift) % digits];
        std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
        for (const Queued& queued : queue)
            other[places[(queued.depth >> shift) % digits]++] = queued;
        queue.swap(other);
    }
}

class Tile {
public:
    Tile(int width, int top, int rows)
        : m_width(width)
        , m_top(top)
        , m_rows(rows)
        , m_openRows((width + lanes - 1) / lanes, rowsBetween(0, rows - 1))
        , m_openStrips(int(m_openRows.size()))
    {
        Pixels clear{};
        std::ranges::fill(clear.light, 1);
        m_pixels.assign(m_openRows.size() * rows, clear);
    }

    bool isFinished() const { return m_openStrips == 0; }

    HWY_INLINE void add(const Splat& splat)
    {
        const float y = splat.y - float(m_top);
        const float highest = std::max(y - splat.reachY, 0.0F);
        const float lowest = std::min(y + splat.reachY, float(m_rows - 1));
        const int firstStrip = int(std::ceil(std::max(splat.x - splat.reachX, 0.0F))) / lanes;
        const int lastStrip = int(std::min(splat.x + splat.reachX, float(m_width - 1))) / lanes;
        // Within a strip, a slanted splat keeps this close to its middle line.
        const float reach = std::sqrt((splat.level - Splat::faintestLevel) / splat.fallY)
                          + std::abs(splat.slope) * (lanes - 1) / 2;
        for (int strip = firstStrip; strip <= lastStrip; ++strip) {
            const float left = float(strip * lanes) - splat.x;
            const float middle = y + splat.slope * (left + float(lanes - 1) / 2);
            const float from = std::ceil(std::max(highest, middle - reach));
            const float to = std::min(lowest, middle + reach);
            if (!(from <= to))
                continue;
            if (const std::uint32_t rows = m_openRows[strip] & rowsBetween(int(from), int(to)))
                addToStrip(splat, y, left, strip, rows);
        }
    }

    void writeTo(Picture& picture, const Rgb& background) const
    {
        for (int row = 0; row < m_rows; ++row) {
            for (int column = 0; column < m_width; ++column) {
                const Pixels& pixels = m_pixels[std::size_t(column / lanes) * m_rows + row];
                const int lane = column % lanes;
                picture.setPixel(std::int64_t(m_top + row) * m_width + column,
                                 {pixels.red[lane], pixels.green[lane], pixels.blue[lane]},
                                 pixels.depth[lane], 1 - std::abs(pixels.light[lane]), background);
            }
        }
    }

private:
    /// One row of a strip.
    struct alignas(lanes * sizeof(float)) Pixels {
        /// The transmittance, which is negated once the pixel is finished.
        float light[lanes];
        float red[lanes];
        float green[lanes];
        float blue[lanes];
        float depth[lanes];
    };

    static std::uint32_t rowsBetween(int first, int last) { return (~0U << first) & (~0U >> (31 - last)); }

    HWY_INLINE static void addShare(float* sums, Lanes weight, Lanes value)
    {
        hn::Store(hn::MulAdd(weight, value, hn::Load(Floats(), sums)), Floats(), sums);
    }

    HWY_INLINE void addToStrip(const Splat& splat, float y, float left, int strip, std::uint32_t rows)
    {
        const Lanes across = hn::Iota(Floats(), 0) + all(left);
        const Lanes level = hn::NegMulAdd(all(splat.fallX) * across, across, all(splat.level));
        const Lanes middle = hn::MulAdd(all(splat.slope), across, all(y));
        const Lanes fall = all(splat.fallY);
        const Lanes red = all(splat.colour[0]);
        const Lanes green = all(splat.colour[1]);
        const Lanes blue = all(splat.colour[2]);
        const Lanes depth = all(splat.depth);
        Pixels* const column = &m_pixels[std::size_t(strip) * m_rows];
        std::uint32_t finished = 0;
        for (; rows != 0; rows &= rows - 1) {
            const int row = std::countr_zero(rows);
            Pixels& pixels = column[row];
            const Lanes down = all(float(row)) - middle;
            const Lanes power = hn::NegMulAdd(fall * down, down, level);
            const Lanes alpha = hn::IfThenElseZero(hn::Ge(power, all(Splat::faintestLevel)),
                                                   hn::Min(twoToThe(power), all(Splat::mostAlpha)));
            const Lanes light = hn::Load(Floats(), pixels.light);
            const Lanes share = alpha * light;
            const auto isOpen = hn::Ge(light - share, all(Splat::leastLight));
            hn::Store(hn::IfThenElse(isOpen, light - share, hn::Or(light, hn::SignBit(Floats()))), Floats(),
                      pixels.light);
            const Lanes weight = hn::IfThenElseZero(isOpen, share);
            addShare(pixels.red, weight, red);
            addShare(pixels.green, weight, green);
            addShare(pixels.blue, weight, blue);
            addShare(pixels.depth, weight, depth);
            finished |= std::uint32_t(hn::AllFalse(Floats(), isOpen)) << row;
        }
        m_openRows[strip] &= ~finished;
        m_openStrips -= int(m_openRows[strip] == 0);
    }

    int m_width;
    int m_top;
    int m_rows;
    /// `[strips, rows]`
    std::vector<Pixels> m_pixels;
    std::vector<std::uint32_t> m_openRows;
    int m_openStrips;
};

} // namespace

void blendTileOnTarget(const std::vector<SplatBatch>& batches, int top, int rows, const Rgb& background,
                       Picture& picture, const Task& task)
{
    std::vector<Queued> queue = splatsBetween(batches, float(top), float(top + rows - 1));
    sortByDepth(queue);
    const auto splatAt = [&](std::size_t position) {
        const std::uint32_t number = queue[position].number;
        return &batches[number / GaussianSet::batchSize].splats[number % GaussianSet::batchSize];
    };

    // Splats lie anywhere in memory. Fetched some at a time, they are waited for together.
    std::array<Splat, 128> fetched;
    Tile tile(picture.size.width(), top, rows);
    for (std::size_t first = 0; first < queue.size() && !tile.isFinished(); first += fetched.size()) {
        task.throwIfStopped();
        const std::size_t count = std::min(fetched.size(), queue.size() - first);
        for (std::size_t index = 0; index < count; ++index)
            fetched[index] = *splatAt(first + index);
        for (std::size_t index = 0; index < count; ++index)
            tile.add(fetched[index]);
    }
    tile.writeTo(picture, background);
}

} // namespace tensorscope::nerf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope::nerf {

HWY_EXPORT(blendTileOnTarget);

void blendSplats(const std::vector<SplatBatch>& batches, const Rgb& background, Picture& picture,
                 const Task& task)
{
    const int height = picture.size.height();
    const int rows = std::clamp(height / (4 * coreCount()), 8, 32);
    parallelFor((height + rows - 1) / rows, task, [&](std::int64_t index) {
        const int top = int(index) * rows;
        HWY_DYNAMIC_DISPATCH(blendTileOnTarget)
        (batches, top, std::min(rows, height - top), background, picture, task);
    });
}

} // namespace tensorscope::nerf
#endif
