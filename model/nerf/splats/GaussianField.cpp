#include "model/nerf/splats/GaussianField.h"

#include "model/core/Parallel.h"
#include "model/nerf/splats/Blending.h"
#include "model/nerf/splats/GaussianSampling.h"

namespace tensorscope::nerf {
namespace {

template <class Value, class ValueAt>
std::vector<Value> atEachPoint(std::int64_t count, const Task& task, const ValueAt& valueAt)
{
    constexpr std::int64_t batch = 256;
    std::vector<Value> values(count);
    parallelFor((count + batch - 1) / batch, task, [&](std::int64_t number) {
        for (std::int64_t index = number * batch; index < std::min(count, (number + 1) * batch); ++index)
            values[index] = valueAt(index);
    });
    return values;
}

} // namespace

GaussianField::GaussianField(GaussianSet gaussians, bool isAntialiased, const Box& bounds)
    : m_gaussians(std::move(gaussians))
    , m_isAntialiased(isAntialiased)
    , m_bounds(bounds)
    , m_index([this](const Task& task) { return GaussianIndex(m_gaussians, task); })
{
}

std::vector<float> GaussianField::sample(const Grid& grid, const Channel& channel, const Task& task) const
{
    require(channel);
    requireRoom(grid.counts);
    return sumOnGrid(*m_index.get(task), grid, task);
}

std::vector<float> GaussianField::sampleAt(std::span<const Vec3> points, const Task& task) const
{
    const std::shared_ptr<const GaussianIndex> index = m_index.get(task);
    return atEachPoint<float>(std::ssize(points), task,
                              [&](std::int64_t point) { return sumAt(*index, points[point]); });
}

std::int64_t GaussianField::cost() const
{
    // Most of the work is for each Gaussian, so a coarser grid saves little.
    return 1 + m_gaussians.count() / 100;
}

std::vector<Rgb> GaussianField::coloursAt(std::span<const Vec3> points, std::span<const Vec3> directions,
                                          const Task& task) const
{
    const std::shared_ptr<const GaussianIndex> index = m_index.get(task);
    const double blur = m_bounds.extent().norm() / 1000;
    return atEachPoint<Rgb>(std::ssize(points), task, [&](std::int64_t point) {
        return colourNear(*index, m_gaussians, points[point], directions[point], blur);
    });
}

SplatOptions GaussianField::exactOptions(const RenderSettings& settings) const
{
    SplatOptions options{.clip = settings.clip};
    if (m_isAntialiased)
        options.freeBlur = 0;
    return options;
}

Picture GaussianField::render(const Pinhole& camera, const RenderSettings& settings, const Task& task) const
{
    // Up to here an exact picture is quick enough for a moving camera.
    constexpr std::int64_t fewGaussians = 20'000;
    constexpr double roughPixels = 60'000;

    Pinhole used = camera;
    SplatOptions options = exactOptions(settings);
    if (settings.quality == RenderSettings::Quality::Rough && !camera.size.isEmpty()) {
        const bool areFew = m_gaussians.count() <= fewGaussians;
        const double pixels = double(camera.size.width()) * camera.size.height();
        const double share = std::min(1.0, roughPixels * (areFew ? 4 : 1) / pixels);
        used = camera.resized((camera.size * std::sqrt(share)).expandedTo({1, 1}));
        // Larger pixels must not make thin things thick.
        options.freeBlur *= float(share);
        options.thinning = areFew ? 0 : 0.3F;
    }
    Picture picture = Picture::blank(used.size);
    blendSplats(splatsOf(m_gaussians, used, options, task.quiet()), settings.background, picture, task);
    return picture;
}

RayTrace GaussianField::traceRay(const Pinhole& camera, QPoint pixel, const RenderSettings& settings) const
{
    RayTrace trace{.ray = camera.rayThrough(pixel)};
    for (const SplatBatch& batch : splatsOf(m_gaussians, camera, exactOptions(settings), {})) {
        for (const Splat& splat : batch.splats) {
            const float across = float(pixel.x()) - splat.x;
            const float down = float(pixel.y()) - splat.y - splat.slope * across;
            const float power = splat.level - splat.fallX * across * across - splat.fallY * down * down;
            if (power >= Splat::faintestLevel)
                trace.samples.push_back(
                    {splat.depth, std::min(std::exp2(power), Splat::mostAlpha), 0, Rgb(splat.colour.data())});
        }
    }
    std::ranges::stable_sort(trace.samples, {}, &RayTrace::Sample::t);

    float light = 1;
    for (RayTrace::Sample& sample : trace.samples) {
        if (light * (1 - sample.density) < Splat::leastLight)
            break;
        sample.weight = light * sample.density;
        light -= sample.weight;
        trace.colour += sample.weight * sample.colour;
        trace.depth += sample.weight * float(sample.t);
    }
    trace.colour = (trace.colour + light * settings.background).cwiseMin(1);
    for (RayTrace::Sample& sample : trace.samples)
        sample.colour = sample.colour.cwiseMin(1);
    return trace;
}

} // namespace tensorscope::nerf
