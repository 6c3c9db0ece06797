#include "views/pages/compare/distances/SidePictures.h"

#include "model/tensor/Slicing.h"
#include "views/pages/compare/tensors/PairPictures.h"

namespace tensorscope {

int sideColumns(std::size_t count, QSizeF room)
{
    const auto sideWith = [&](std::size_t columns) {
        constexpr double titleAndTicks = 40;
        const std::size_t rows = (count + columns - 1) / columns;
        return std::min(room.width() / double(columns), room.height() / double(rows) - titleAndTicks);
    };
    std::size_t best = 1;
    for (std::size_t columns = 2; columns <= count; ++columns)
        best = sideWith(columns) > sideWith(best) ? columns : best;
    return int(best);
}

SideScenes sideScenes(const Distances& distances, const SharedTensor& tensor, const QString& slice,
                      const PairLook& look, const Task& task, const SideScenes* earlier)
{
    const auto slicedOf = [&](const SideTensor& side) {
        return slice.isEmpty() ? side.tensor : sliced(side.tensor, slice);
    };
    const SideTensor& first = *tensor.sides.front();
    SideScenes made;
    made.shape = slicedOf(first).shape();
    if (elementCount(made.shape) == 0)
        throw Error(Text::tr("%1 has no values").arg(tensor.name));

    std::vector<std::size_t> present;
    std::vector<HeatmapPointer> heatmaps;
    for (std::size_t side = 0; side < tensor.sides.size(); ++side) {
        if (!tensor.sides[side])
            continue;
        present.push_back(side);
        heatmaps.push_back(earlier ? earlier->scenes[heatmaps.size()]->heatmap
                                   : sideHeatmap(slicedOf(*tensor.sides[side]), first,
                                                 look.framingFor(made.shape).axes, task));
    }

    const ValueScale scale = sharedScale(heatmaps, look.heatmap, task);
    // The lines of vectors share their axis too.
    HeatmapSpec shared = look.heatmap;
    if (shared.scale == ScaleKind::Linear)
        shared.range = scale.range();
    const QStringList notes = distances.shortTitles();
    const auto names = std::make_shared<const NameSet>(notes);
    for (std::size_t index = 0; index < heatmaps.size(); ++index) {
        const Heatmap& heatmap = *heatmaps[index];
        HeatmapScene scene = *makeHeatmapScene(heatmaps[index], shared, sideLetter(present[index]),
                                               notes[qsizetype(present[index])], task, scale);
        scene.names = names;
        scene.showsColorBar = false;
        made.bar.colors = scene.colors;
        made.bar.special.include(
            {heatmap.statistics().nan > 0, heatmap.hasPositiveInf(), heatmap.hasNegativeInf()});
        made.scenes.push_back(std::make_shared<const HeatmapScene>(std::move(scene)));
    }
    return made;
}

SideDensities sideDensities(const Snapshot& snapshot, const std::vector<Side>& sides, const DensitySpec& spec,
                            CompareSpec::SliceAxis axis, nerf::Cache& cache, const Task& task)
{
    constexpr int usualPoints = 256;
    std::vector<DensityPair> pairs;
    pairs.reserve(sides.size());
    for (const Side& side : sides)
        pairs.push_back(openDensityPair(snapshot, {side, sides[1]}, spec.model, cache, task.quiet()));
    nerf::Surveyed frame = pairs.front().b;
    for (const DensityPair& pair : pairs)
        frame.density.range.include(pair.b.density.range);
    const bool isOneRun = std::ranges::count(sides, sides[1].address, &Side::address) == std::ssize(sides);

    const nerf::ResolvedSpec resolved(frame, spec);
    SideDensities made{resolved, resolved.planes()[std::size_t(axis)]};
    const nerf::Grid grid =
        nerf::sliceGrid(resolved.loadedField, made.plane, spec.zoom.value_or(nerf::SliceZoom()),
                        spec.resolution, usualPoints);
    nerf::requireRoom(grid.counts, int(sides.size()));
    for (const DensityPair& pair : pairs) {
        task.report(double(made.pictures.size()), double(pairs.size()));
        made.notes << (isOneRun ? pair.notes[0] : pair.a.title);
        made.pictures.push_back(nerf::paintSlice(
            made.plane, cache.sample(*pair.a.field, grid, {}, task.quiet()), resolved.sliceLook()));
    }
    return made;
}

} // namespace tensorscope
