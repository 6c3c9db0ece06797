#include "model/nerf/Cache.h"

namespace tensorscope::nerf {
namespace {

QByteArray samplesKey(const DensityField& field, const Grid& grid, const Channel& channel)
{
    return "samples" + cacheKey(field.serial(), grid, channel.layer.value_or(-1), channel.unit.value_or(-1));
}

} // namespace

Cache::Cache(std::int64_t budgetBytes)
    : m_small(budgetBytes / 8)
    , m_large(budgetBytes)
{
}

SamplesPointer Cache::find(const DensityField& field, const Grid& grid, const Channel& channel)
{
    return find<SamplesPointer>(samplesKey(field, grid, channel)).value_or(nullptr);
}

void Cache::keep(const DensityField& field, const Channel& channel, const SamplesPointer& samples)
{
    keep(samplesKey(field, samples->grid, channel), samples,
         samples->grid.size() * std::int64_t(sizeof(float)));
}

SamplesPointer Cache::sample(const DensityField& field, const Grid& grid, const Channel& channel,
                             const Task& task)
{
    SamplesPointer samples = find(field, grid, channel);
    if (!samples) {
        samples = std::make_shared<const Samples>(grid, field.sample(grid, channel, task));
        keep(field, channel, samples);
    }
    return samples;
}

void Cache::keep(const QByteArray& key, std::any value, std::int64_t bytes)
{
    const std::scoped_lock lock(m_mutex);
    (bytes <= m_small.maxCost() / 4 ? m_small : m_large).insert(key, new std::any(std::move(value)), bytes);
}

} // namespace tensorscope::nerf
