#include "views/density/Solids.h"

#include "model/core/Parallel.h"
#include "views/density/SlicePlot.h"

namespace tensorscope::nerf {
namespace {

Histogram histogramOf(const Samples& volume, const ValueScale& scale, double threshold)
{
    Histogram histogram;
    const auto bins = double(histogram.counts.size());
    std::int64_t above = 0;
    for (const float value : volume.values) {
        above += value > threshold;
        if (value >= scale.range().low)
            ++histogram.counts[std::size_t(std::clamp(scale.fractionOf(value) * bins, 0.0, bins - 1))];
    }
    histogram.shareAboveThreshold = double(above) / double(volume.values.size());
    return histogram;
}

/// Matter turns from clear to dense around the threshold.
std::shared_ptr<const Cloud> cloudOf(const Samples& volume, const ColorScale& colors, double threshold,
                                     const Task& task)
{
    const auto levelOf = [&](double value) {
        const double fraction = colors.scale().fractionOf(value);
        return fraction > 0 ? std::min(fraction, 1.0) : 0;
    };
    const Grid& grid = volume.grid;
    const auto cloud = std::make_shared<Cloud>(Cloud{grid, std::vector<std::uint8_t>(grid.size())});
    parallelFor(grid.counts[1], task.quiet(), [&](std::int64_t y) {
        for (std::int64_t x = 0; x < grid.counts[0]; ++x) {
            for (std::int64_t z = 0; z < grid.counts[2]; ++z)
                cloud->levels[(z * grid.counts[1] + y) * grid.counts[0] + x] =
                    std::uint8_t(255 * levelOf(volume.values[grid.indexOf({x, y, z})]));
        }
    });
    const Interval ramp{std::max(0.0, levelOf(threshold) - 0.25), std::min(1.0, levelOf(threshold) + 0.35)};
    for (int level = 0; level < 256; ++level) {
        const double strength = std::clamp(ramp.fractionOf(level / 255.0), 0.0, 1.0);
        cloud->colors[level] = withAlpha(colors.colorAt(level / 255.0), 0.9 * strength * strength).rgba();
    }
    return cloud;
}

} // namespace

SolidsRequest::SolidsRequest(SamplesPointer sampled, const Setting& setting)
    : volume(std::move(sampled))
    , threshold(setting.threshold)
    , colors(setting.densityColors)
    , wantsSurface(!setting.spec.hidesSurface)
    , wantsCloud(setting.spec.showsCloud)
{
}

Solids solidsOf(const SolidsRequest& request, const Task& task)
{
    const Samples& volume = *request.volume;
    Solids solids{.counts = volume.grid.counts,
                  .histogram = histogramOf(volume, request.colors.scale(), request.threshold)};
    if (request.wantsSurface)
        solids.surface = surfaceOf(volume, request.threshold, task);
    if (request.wantsCloud && std::ranges::min(volume.grid.counts) > 1)
        solids.cloud = cloudOf(volume, request.colors, request.threshold, task);
    return solids;
}

SliceRequest scenePlaneRequest(const Setting& setting, const Plane& plane)
{
    constexpr int points = 160;
    return {setting.subject.field,
            setting.spec.channel,
            plane,
            sliceGrid(setting.subject, plane, {}, std::nullopt, points),
            {setting.colors, std::nullopt, true}};
}

Scene sceneOf(const Setting& setting, const Solids& solids, std::span<const SlicePointer> pictures,
              const Theme& theme)
{
    Scene scene{.bounds = setting.subject.bounds,
                .isForwardFacing = setting.subject.isForwardFacing,
                .cloud = solids.cloud};
    // With the cloud in it, the surface is a glass skin.
    scene.surfaces.push_back(
        {solids.surface, withAlpha(QColor(0xffc56b), solids.cloud ? 0.25 : 1), setting.middleDistance});
    if (setting.spec.hidesPlanes)
        return scene;
    for (const Plane& plane : setting.planes()) {
        const std::size_t index = scene.planes.size();
        scene.planes.push_back({plane, planeColor(index < 3 ? plane.axis() : std::nullopt, theme)});
        if (index < pictures.size() && pictures[index]) {
            scene.planes.back().window = pictures[index]->cover;
            scene.planes.back().image = pictures[index]->cells;
        }
    }
    return scene;
}

} // namespace tensorscope::nerf
