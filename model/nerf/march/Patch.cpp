// Most samples lie in empty space or behind a surface, so most are never evaluated. First a lattice of scout
// rays, a few pixels apart, measures the density along its whole length. Then each ray shades only samples
// next to matter that a scout, a neighbouring ray or the ray itself has found, nearest first, until it is
// opaque. The search so follows a thin part wherever it leads. Only a loose speck between scouts is missed.

#include "model/nerf/march/Patch.h"

#include "model/core/Parallel.h"

#include <QRect>

#include <bit>
#include <cmath>

namespace tensorscope::nerf {
namespace {

/// A ray stops once less than this share of the light gets through.
constexpr float leastTransmittance = 1e-4F;
/// The samples that are too faint to count stop at most this share together.
constexpr float faintShare = 1e-3F;

/// For each ray, a set of its samples.
class SampleSets {
public:
    SampleSets(int rays, int samples)
        : m_samples(samples)
        , m_words((samples + 63) / 64)
        , m_bits(std::size_t(rays) * m_words)
    {
    }

    void fill() { std::ranges::fill(m_bits, ~std::uint64_t(0)); }
    void add(int ray, int sample) { m_bits[ray * m_words + sample / 64] |= std::uint64_t(1) << sample % 64; }

    void addWithNeighbours(int ray, int sample)
    {
        for (int next = std::max(sample - 1, 0); next < std::min(sample + 2, m_samples); ++next)
            add(ray, next);
    }

    void include(int ray, const SampleSets& other, int otherRay)
    {
        for (std::size_t word = 0; word < m_words; ++word)
            m_bits[ray * m_words + word] |= other.m_bits[otherRay * m_words + word];
    }

    /// The ray's first sample from `sample` on that is not in `without`; past its last if there is none.
    int next(int ray, int sample, const SampleSets& without) const
    {
        for (; sample < m_samples; sample = (sample / 64 + 1) * 64) {
            const std::size_t word = ray * m_words + sample / 64;
            if (const std::uint64_t bits = (m_bits[word] & ~without.m_bits[word]) >> sample % 64)
                return sample + std::countr_zero(bits);
        }
        return m_samples;
    }

private:
    int m_samples;
    std::size_t m_words;
    std::vector<std::uint64_t> m_bits;
};

/// Cuts `area` into squares, and gives them in rows.
std::vector<QRect> squaresOf(const QRect& area, int side)
{
    std::vector<QRect> squares;
    for (int top = area.top(); top <= area.bottom(); top += side) {
        for (int left = area.left(); left <= area.right(); left += side)
            squares.push_back(QRect(left, top, side, side) & area);
    }
    return squares;
}

/// The rays of one square of a picture. It counts pixels from its own corner.
class Patch {
public:
    Patch(const MarchedField& field, const RaySampler& sampler, const QRect& area, const Task& task)
        : m_field(field)
        , m_sampler(sampler)
        , m_task(task)
        , m_corner(area.topLeft())
        , m_area(QPoint(), area.size())
        , m_tiles(squaresOf(m_area, 16))
        , m_faintest(faintShare / float(sampler.count()))
        , m_rays(std::size_t(area.width()) * area.height())
        , m_nearMatter(int(m_rays.size()), sampler.count())
        , m_wanted(m_nearMatter)
        , m_shaded(m_nearMatter)
    {
        forEachPixel(
            [this](QPoint pixel) { m_rays[rayOf(pixel)].course = m_sampler.courseOf(m_corner + pixel); });
    }

    /// With a stride of 1 there are no scouts, and every sample is shaded until its ray is opaque.
    void march(int stride)
    {
        if (stride == 1)
            m_wanted.fill();
        else
            scout(stride);
        for (std::atomic<bool> isBusy = true; isBusy.exchange(false);) {
            parallelFor(std::ssize(m_tiles), m_task, [&](std::int64_t tile) {
                if (advance(m_tiles[tile]))
                    isBusy = true;
            });
            if (stride > 1)
                forEachPixel([this](QPoint pixel) { learnFromNeighbours(pixel); });
        }
    }

    void paint(Picture& picture)
    {
        forEachPixel([&](QPoint pixel) {
            Blend blend;
            for (const Hit& hit : m_rays[rayOf(pixel)].hits)
                blend.add(hit.alpha, hit.colour, m_sampler.depthAt(hit.sample));
            const QPoint at = m_corner + pixel;
            picture.setPixel(std::int64_t(at.y()) * picture.size.width() + at.x(), blend.colour, blend.depth,
                             blend.opacity(), m_sampler.settings().background);
        });
    }

private:
    struct Hit {
        int sample;
        float alpha;
        Rgb colour;
    };

    struct RayState {
        /// Its end moves forwards as the ray turns opaque.
        Course course;
        /// Nearest first.
        std::vector<Hit> hits;
        int shadedCount = 0;
        /// Whether it met matter in the last round.
        bool hasNews = false;
    };

    int rayOf(QPoint pixel) const { return pixel.y() * m_area.width() + pixel.x(); }

    template <class Visit>
    static void forEachPixelOf(const QRect& tile, Visit visit)
    {
        for (int y = tile.top(); y <= tile.bottom(); ++y) {
            for (int x = tile.left(); x <= tile.right(); ++x)
                visit(QPoint(x, y));
        }
    }

    template <class Visit>
    void forEachPixel(Visit visit) const
    {
        parallelFor(std::ssize(m_tiles), m_task,
                    [&](std::int64_t tile) { forEachPixelOf(m_tiles[tile], visit); });
    }

    bool isMatter(float density, float step) const { return !(density * step < m_faintest); }

    void scout(int stride)
    {
        // The last row and column are scouts too, so that each ray lies among four.
        const auto scoutsAround = [stride](int place, int last) {
            const int before = place == last ? last : place / stride * stride;
            return std::array{before, place == before ? before : std::min(before + stride, last)};
        };
        const auto isScout = [&](int place, int last) { return scoutsAround(place, last)[0] == place; };
        parallelFor(std::ssize(m_tiles), m_task, [&](std::int64_t tile) {
            std::vector<std::pair<int, int>> places;
            forEachPixelOf(m_tiles[tile], [&](QPoint pixel) {
                if (!isScout(pixel.x(), m_area.right()) || !isScout(pixel.y(), m_area.bottom()))
                    return;
                const Course& course = m_rays[rayOf(pixel)].course;
                for (int sample = course.first; sample < course.end; ++sample)
                    places.emplace_back(rayOf(pixel), sample);
            });
            forEachBatch(places.size(), [&](std::size_t first, std::size_t count) {
                markMatter(std::span(places).subspan(first, count));
            });
        });
        forEachPixel([&](QPoint pixel) {
            for (const int y : scoutsAround(pixel.y(), m_area.bottom())) {
                for (const int x : scoutsAround(pixel.x(), m_area.right()))
                    m_wanted.include(rayOf(pixel), m_nearMatter, rayOf({x, y}));
            }
        });
    }

    /// Each place is a ray and one of its samples.
    std::vector<RaySample> samplesAt(std::span<const std::pair<int, int>> places) const
    {
        m_task.throwIfStopped();
        std::vector<RaySample> samples;
        samples.reserve(places.size());
        for (const auto& [ray, sample] : places)
            samples.push_back(m_sampler.sampleOn(m_rays[ray].course, sample));
        return samples;
    }

    void markMatter(std::span<const std::pair<int, int>> places)
    {
        const std::vector<RaySample> samples = samplesAt(places);
        std::array<float, MarchedField::batchPoints> densities;
        m_field.measure(pointsOf(samples), densities.data());
        for (std::size_t index = 0; index < places.size(); ++index) {
            if (isMatter(densities[index], samples[index].step))
                m_nearMatter.addWithNeighbours(places[index].first, places[index].second);
        }
    }

    /// Shades the nearest few samples that each ray wants. Gives whether there were any.
    bool advance(const QRect& tile)
    {
        std::vector<std::pair<int, int>> places;
        forEachPixelOf(tile, [&](QPoint pixel) {
            const int ray = rayOf(pixel);
            RayState& state = m_rays[ray];
            state.hasNews = false;
            // Few, as the first may hide the rest; but ever more, so that fog takes few rounds.
            int sample = state.course.first;
            for (int allowed = 2 + state.shadedCount / 4; allowed > 0; --allowed, ++state.shadedCount) {
                sample = m_wanted.next(ray, sample, m_shaded);
                if (sample >= state.course.end)
                    break;
                m_shaded.add(ray, sample);
                places.emplace_back(ray, sample);
            }
        });
        forEachBatch(places.size(), [&](std::size_t first, std::size_t count) {
            shadeAndKeep(std::span(places).subspan(first, count));
        });
        forEachPixelOf(tile, [this](QPoint pixel) { endWhereOpaque(m_rays[rayOf(pixel)]); });
        return !places.empty();
    }

    void shadeAndKeep(std::span<const std::pair<int, int>> places)
    {
        const std::vector<RaySample> samples = samplesAt(places);
        const std::vector<Shade> shades = shadesOf(m_field, samples, m_faintest);
        for (const int index : visibleAmong(shades, m_faintest)) {
            const auto [ray, sample] = places[index];
            const Shade& shade = shades[index];
            std::vector<Hit>& hits = m_rays[ray].hits;
            hits.insert(std::ranges::lower_bound(hits, sample, {}, &Hit::sample),
                        {sample, shade.alpha, shade.colour});
            if (isMatter(shade.density, samples[index].step)) {
                m_nearMatter.addWithNeighbours(ray, sample);
                m_rays[ray].hasNews = true;
            }
        }
    }

    /// What is not yet shaded can only stop more light.
    static void endWhereOpaque(RayState& state)
    {
        float transmittance = 1;
        for (auto hit = state.hits.begin(); state.hasNews && hit != state.hits.end(); ++hit) {
            transmittance *= 1 - hit->alpha;
            if (!(transmittance > leastTransmittance)) {
                state.course.end = hit->sample + 1;
                state.hits.erase(hit + 1, state.hits.end());
                return;
            }
        }
    }

    void learnFromNeighbours(QPoint pixel)
    {
        const int left = std::max(pixel.x() - 1, 0);
        const int right = std::min(pixel.x() + 1, m_area.right());
        for (int y = std::max(pixel.y() - 1, 0); y <= std::min(pixel.y() + 1, m_area.bottom()); ++y) {
            for (int other = rayOf({left, y}); other <= rayOf({right, y}); ++other) {
                if (m_rays[other].hasNews)
                    m_wanted.include(rayOf(pixel), m_nearMatter, other);
            }
        }
    }

    const MarchedField& m_field;
    const RaySampler& m_sampler;
    Task m_task;
    QPoint m_corner;
    QRect m_area;
    /// One core at a time works on a tile, and writes only to the tile's own rays.
    std::vector<QRect> m_tiles;
    float m_faintest;
    std::vector<RayState> m_rays;
    SampleSets m_nearMatter;
    SampleSets m_wanted;
    SampleSets m_shaded;
};

} // namespace

Picture marchedPicture(const MarchedField& field, const RaySampler& sampler, const Task& task)
{
    // In fog a patch keeps all its samples, so their number bounds the memory.
    constexpr double mostSamples = 1 << 23;
    constexpr int leastScoutsAcross = 64;
    const QSize size = sampler.size();
    const int side = std::clamp(int(std::sqrt(mostSamples / sampler.count())) / 16 * 16, 16, 256);
    const int stride = std::clamp(std::max(size.width(), size.height()) / leastScoutsAcross, 1, 6);

    Picture picture = Picture::blank(size);
    const std::vector<QRect> areas = squaresOf({QPoint(), size}, side);
    for (std::size_t index = 0; index < areas.size(); ++index) {
        Patch patch(field, sampler, areas[index], task.quiet());
        patch.march(stride);
        patch.paint(picture);
        task.report(double(index + 1), double(areas.size()));
    }
    return picture;
}

} // namespace tensorscope::nerf
