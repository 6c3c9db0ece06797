#include "model/nerf/march/MarchedField.h"

#include "model/core/Parallel.h"
#include "model/nerf/march/Patch.h"
#include "model/nerf/march/RoughVolume.h"

#include <cmath>

namespace tensorscope::nerf {
namespace {

/// Calls `visit(first, count)` for each batch, on all cores.
template <class Visit>
void inBatches(std::size_t total, const Task& task, Visit visit)
{
    // Where there are many, several for each turn, so that the cores seldom write to one cache line.
    constexpr std::size_t batch = MarchedField::batchPoints;
    const std::size_t stretch = batch * std::clamp<std::size_t>(total / batch / 256, 1, 64);
    parallelFor(std::int64_t((total + stretch - 1) / stretch), task, [&](std::int64_t turn) {
        const std::size_t start = std::size_t(turn) * stretch;
        forEachBatch(std::min(stretch, total - start),
                     [&](std::size_t first, std::size_t count) { visit(start + first, count); });
    });
}

/// With the same shape, and at most that many pixels.
Pinhole shrunk(const Pinhole& camera, double mostPixels)
{
    const QSizeF size = camera.size;
    const double factor = std::sqrt(mostPixels / size.width() / size.height());
    return factor < 1 ? camera.resized((size * factor).toSize().expandedTo({1, 1})) : camera;
}

} // namespace

float alphaOf(float density, float step)
{
    return density == 0 || step == 0 ? 0 : -std::expm1(-density * step);
}

std::vector<Shade> shadesOf(const MarchedField& field, std::span<const RaySample> samples, float faintest)
{
    std::vector<Shade> shades(samples.size());
    forEachBatch(samples.size(), [&](std::size_t first, std::size_t count) {
        field.shade(samples.subspan(first, count), faintest, &shades[first]);
    });
    return shades;
}

std::vector<int> visibleAmong(std::span<const Shade> shades, float faintest)
{
    std::vector<int> places;
    places.reserve(shades.size());
    for (int place = 0; place < std::ssize(shades); ++place) {
        if (!(shades[place].alpha < faintest))
            places.push_back(place);
    }
    return places;
}

Units vectorsOf(std::span<const RaySample> samples, std::span<const int> places, Vec3 RaySample::*member)
{
    Units vectors = unitsFor(3, places.size());
    for (Eigen::Index column = 0; column < std::ssize(places); ++column)
        vectors.block<3, 1>(0, column) = (samples[places[column]].*member).cast<float>();
    return vectors;
}

Units vectorsOf(std::span<const Vec3> points)
{
    Units vectors = unitsFor(3, points.size());
    for (Eigen::Index column = 0; column < std::ssize(points); ++column)
        vectors.block<3, 1>(0, column) = points[column].cast<float>();
    return vectors;
}

std::vector<Vec3> pointsOf(std::span<const RaySample> samples)
{
    std::vector<Vec3> points(samples.size());
    std::ranges::transform(samples, points.begin(), &RaySample::point);
    return points;
}

MarchedField::MarchedField(bool isForwardFacing)
    : m_isForwardFacing(isForwardFacing)
{
}

MarchedField::~MarchedField()
{
    RoughVolume::forget(*this);
}

std::vector<float> MarchedField::overGrid(const Grid& grid, int valuesPerPoint, const Task& task,
                                          const std::function<void(std::span<const Vec3>, float*)>& evaluate)
{
    requireRoom(grid.counts, valuesPerPoint);
    std::vector<float> values(grid.size() * valuesPerPoint);
    inBatches(grid.size(), task, [&](std::size_t first, std::size_t count) {
        std::array<Vec3, batchPoints> points;
        std::array<std::int64_t, batchPoints> places;
        // Along x first, although the values run along z: a hash grid keeps neighbours in x close in memory.
        const std::int64_t row = std::int64_t(first) / grid.counts[0];
        Counts at{std::int64_t(first) % grid.counts[0], row / grid.counts[2], row % grid.counts[2]};
        for (std::size_t point = 0; point < count; ++point) {
            points[point] = grid.pointAt(at);
            places[point] = grid.indexOf(at);
            for (const int side : {0, 2, 1}) {
                if (++at[side] < grid.counts[side])
                    break;
                at[side] = 0;
            }
        }
        std::vector<float> found(count * valuesPerPoint);
        evaluate(std::span(points).first(count), found.data());
        for (std::size_t point = 0; point < count; ++point) {
            for (int value = 0; value < valuesPerPoint; ++value)
                values[places[point] * valuesPerPoint + value] = found[point * valuesPerPoint + value];
        }
    });
    return values;
}

std::vector<float> MarchedField::sample(const Grid& grid, const Channel& channel, const Task& task) const
{
    require(channel);
    return overGrid(grid, 1, task,
                    [this](std::span<const Vec3> points, float* out) { measure(points, out); });
}

std::vector<float> MarchedField::sampleAt(std::span<const Vec3> points, const Task& task) const
{
    std::vector<float> values(points.size());
    inBatches(points.size(), task, [&](std::size_t first, std::size_t count) {
        measure(points.subspan(first, count), &values[first]);
    });
    return values;
}

void MarchedField::requireColour() const
{
    if (const std::optional<Error> problem = colourProblem())
        throw Error(*problem);
}

std::vector<Rgb> MarchedField::coloursAt(std::span<const Vec3> points, std::span<const Vec3> directions,
                                         const Task& task) const
{
    requireColour();
    std::vector<Rgb> colours(points.size());
    inBatches(points.size(), task, [&](std::size_t first, std::size_t count) {
        std::vector<RaySample> samples;
        for (std::size_t point = first; point < first + count; ++point)
            samples.push_back({points[point], directions[point], 0});
        std::ranges::transform(shadesOf(*this, samples, 0), &colours[first],
                               [](const Shade& shade) -> Rgb { return shade.colour.cwiseMin(1); });
    });
    return colours;
}

Picture MarchedField::render(const Pinhole& camera, const RenderSettings& settings, const Task& task) const
{
    requireColour();
    if (settings.quality == RenderSettings::Quality::Rough)
        return roughPicture(camera, settings, task);
    return marchedPicture(*this, RaySampler(camera, settings, m_isForwardFacing), task);
}

Picture MarchedField::roughPicture(const Pinhole& camera, const RenderSettings& settings,
                                   const Task& task) const
{
    if (settings.clip || m_isForwardFacing) {
        constexpr double mostPixels = 220 * 165;
        const RaySampler sampler(shrunk(camera, mostPixels), settings, m_isForwardFacing);
        const Box box = settings.clip.value_or(Box::cube(-1, 1).grown(0.05));
        return RoughVolume::refined(*this, box, camera.eye(), task)->picture(sampler, task);
    }

    // There is no box to bake, so it is a few true rays.
    RenderSettings fewer = settings;
    fewer.samples = std::min(settings.samples, settings.spreadsOut ? 128 : 48);
    const Pinhole small = shrunk(camera, 2.0 * double(pointsAtOnce(*this)) / fewer.samples);
    return marchedPicture(*this, RaySampler(small, fewer, false), task);
}

RayTrace MarchedField::traceRay(const Pinhole& camera, QPoint pixel, const RenderSettings& settings) const
{
    requireColour();
    const RaySampler sampler(camera, settings, m_isForwardFacing);
    const Course course = sampler.courseOf(pixel);
    std::vector<RaySample> samples;
    for (int index = course.first; index < course.end; ++index)
        samples.push_back(sampler.sampleOn(course, index));
    const std::vector<Shade> shades = shadesOf(*this, samples, 0);

    RayTrace trace{.ray = course.ray};
    Blend blend;
    for (int index = 0; index < sampler.count(); ++index) {
        const Shade shade =
            index >= course.first && index < course.end ? shades[index - course.first] : Shade();
        const double t = sampler.depthAt(index);
        trace.samples.push_back({t, shade.density, blend.add(shade.alpha, shade.colour, t), shade.colour});
    }
    Picture one = Picture::blank({1, 1});
    one.setPixel(0, blend.colour, blend.depth, blend.opacity(), settings.background);
    trace.colour = Rgb(one.colour.data());
    trace.depth = blend.depth;
    return trace;
}

} // namespace tensorscope::nerf
