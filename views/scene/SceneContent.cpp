#include "views/scene/SceneContent.h"

#include "model/core/Parallel.h"
#include "views/slice/SlicePlot.h"

namespace tensorscope::nerf {
namespace {

DensityHistogram histogramOf(const Samples& volume, const ValueScale& scale, double threshold)
{
    DensityHistogram histogram;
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

std::shared_ptr<const Cloud> cloudOf(const Samples& volume, const ValueScale& scale, const Task& task)
{
    const Grid& grid = volume.grid;
    const auto cloud = std::make_shared<Cloud>(Cloud{grid, std::vector<std::uint8_t>(grid.size())});
    parallelFor(grid.counts[1], task.quiet(), [&](std::int64_t y) {
        for (std::int64_t x = 0; x < grid.counts[0]; ++x) {
            for (std::int64_t z = 0; z < grid.counts[2]; ++z)
                cloud->levels[(z * grid.counts[1] + y) * grid.counts[0] + x] =
                    std::uint8_t(255 * placeOn(scale, volume.values[grid.indexOf({x, y, z})]));
        }
    });
    return cloud;
}

CloudColors cloudColorsOf(const ColorScale& colors, const OpacityCurve& curve)
{
    CloudColors all{};
    for (int level = 0; level < std::ssize(all); ++level) {
        // Squared, as a little opacity already hides much over the depth of a box.
        const double strength = curve.at(level / 255.0, colors.scale());
        all[level] = withAlpha(colors.colorAt(level / 255.0), 0.9 * strength * strength).rgba();
    }
    return all;
}

} // namespace

SceneContentRequest::SceneContentRequest(SamplesPointer sampled, const ResolvedSpec& resolved)
    : volume(std::move(sampled))
    , threshold(resolved.threshold)
    , colors(resolved.densityColors)
    , wantsSurface(!resolved.spec.hidesSurface)
    , wantsCloud(resolved.spec.showsCloud)
{
}

SceneContent sceneContentOf(const SceneContentRequest& request, const Task& task)
{
    const Samples& volume = *request.volume;
    SceneContent content{.counts = volume.grid.counts,
                         .histogram = histogramOf(volume, request.colors.scale(), request.threshold)};
    if (request.wantsSurface)
        content.surface = surfaceOf(volume, request.threshold, task);
    if (request.wantsCloud && std::ranges::min(volume.grid.counts) > 1)
        content.cloud = cloudOf(volume, request.colors.scale(), task);
    return content;
}

SliceRequest scenePlaneRequest(const ResolvedSpec& resolved, const Plane& plane)
{
    constexpr int points = 160;
    return {resolved.loadedField.field,
            resolved.spec.channel,
            plane,
            sliceGrid(resolved.loadedField, plane, {}, std::nullopt, points),
            {resolved.colors, std::nullopt, true}};
}

Scene sceneOf(const ResolvedSpec& resolved, const SceneContent& content,
              std::span<const SlicePointer> pictures, const Theme& theme)
{
    Scene scene{.bounds = resolved.loadedField.bounds,
                .isForwardFacing = resolved.loadedField.isForwardFacing,
                .up = resolved.loadedField.up,
                .cloud = content.cloud,
                .ray = resolved.ray};
    // Device coordinates have no place for a camera.
    if (resolved.cameras && !scene.isForwardFacing
        && (resolved.spec.showsFrusta || resolved.chosenCamera())) {
        scene.frusta = {resolved.cameras, resolved.viewpoint().frame, theme.mutedText, theme.accent,
                        resolved.spec.showsFrusta};
        scene.widerBox = scene.frusta.around(scene.bounds);
    }
    if (scene.cloud)
        scene.cloudColors = cloudColorsOf(resolved.densityColors, resolved.opacity());
    // With the cloud in it, the surface is a glass skin.
    scene.surfaces.push_back(
        {content.surface, withAlpha(QColor(0xffc56b), content.cloud ? 0.25 : 1), resolved.middleDistance});
    if (resolved.spec.hidesPlanes)
        return scene;
    for (const Plane& plane : resolved.planes()) {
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
