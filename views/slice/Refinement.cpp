#include "views/slice/Refinement.h"

namespace tensorscope::nerf {
namespace {

Grid coarsened(const Grid& grid, double factor)
{
    Grid coarse = grid;
    for (int side = 0; side < 3; ++side) {
        if (grid.counts[side] < 3)
            continue;
        coarse.counts[side] = std::max<std::int64_t>(2, std::llround(double(grid.counts[side]) / factor));
        coarse.steps[side] =
            grid.steps[side] * (double(grid.counts[side] - 1) / double(coarse.counts[side] - 1));
    }
    return coarse;
}

/// Stages before the finest one that is kept need not be shown again.
template <class Show>
void refine(const DensityField& field, const Grid& grid, const Channel& channel, Cache& cache, Show show)
{
    const std::vector<Grid> stages = stagesTowards(grid, field);
    std::size_t first = stages.size() - 1;
    while (first > 0 && !cache.find(field, stages[first], channel))
        --first;
    for (std::size_t stage = first; stage + 1 < stages.size(); ++stage)
        show(stages[stage]);
}

/// A volume that is filled a slab at a time.
class PartialVolume {
public:
    SamplesPointer finish(const DensityField& field, const Grid& grid, const Task& task)
    {
        constexpr std::int64_t slabThickness = 4;
        if (field.serial() != m_field || grid != m_grid) {
            requireRoom(grid.counts);
            m_field = field.serial();
            m_grid = grid;
            m_values.clear();
        }
        m_values.reserve(grid.size());
        while (std::ssize(m_values) < grid.size()) {
            const Counts next = grid.placeOf(std::ssize(m_values));
            Grid slab = grid;
            slab.origin = grid.pointAt(next);
            slab.counts[0] = std::min(slabThickness, grid.counts[0] - next[0]);
            const std::vector<float> values = field.sample(slab, {}, task.quiet());
            m_values.insert(m_values.end(), values.begin(), values.end());
            task.report(double(m_values.size()), double(grid.size()));
        }
        return std::make_shared<const Samples>(grid, std::exchange(m_values, {}));
    }

private:
    std::uint64_t m_field = 0;
    Grid m_grid;
    std::vector<float> m_values;
};

} // namespace

std::vector<Grid> stagesTowards(const Grid& grid, const DensityField& field)
{
    // For a network of 8 layers of 256, that is a slice of about 70 by 70 points, or a volume of 32 a side.
    const bool isVolume = grid.counts[2] > 1;
    const double quickPoints = std::max(1024.0, (isVolume ? 17e9 : 2.5e9) / double(field.cost()));
    const double ratio = isVolume ? 2 : 2.5;

    std::vector<Grid> stages{grid};
    for (double factor = ratio; double(stages.front().size()) > quickPoints; factor *= ratio)
        stages.insert(stages.begin(), coarsened(grid, factor));
    return stages;
}

SliceFeed::Work sliceRefinement(std::shared_ptr<Cache> cache)
{
    return [cache = std::move(cache)](const SliceRequest& request, const Task& task, const auto& publish) {
        const auto pictureOn = [&](const Grid& grid) {
            return paintSlice(request.plane, cache->sample(*request.field, grid, request.channel, task),
                              request.look);
        };
        refine(*request.field, request.grid, request.channel, *cache,
               [&](const Grid& grid) { publish(pictureOn(grid)); });
        return pictureOn(request.grid);
    };
}

VolumeFeed::Work volumeRefinement(std::shared_ptr<Cache> cache)
{
    return [cache = std::move(cache), partial = std::make_shared<PartialVolume>()](
               const VolumeRequest& request, const Task& task, const auto& publish) {
        const auto volumeOn = [&](const Grid& grid) {
            SamplesPointer samples = cache->find(*request.field, grid);
            if (!samples) {
                samples = partial->finish(*request.field, grid, task);
                cache->keep(*request.field, {}, samples);
            }
            return samples;
        };
        requireRoom(request.grid.counts);
        refine(*request.field, request.grid, {}, *cache, [&](const Grid& grid) { publish(volumeOn(grid)); });
        return volumeOn(request.grid);
    };
}

} // namespace tensorscope::nerf
