#include "model/nerf/Cache.h"

namespace tensorscope::nerf {
namespace {

QByteArray samplesPrefix(std::uint64_t fieldSerial)
{
    return "samples" + cacheKey(fieldSerial);
}

QByteArray samplesKey(const DensityField& field, const Grid& grid, const Channel& channel)
{
    return samplesPrefix(field.serial())
         + cacheKey(grid, channel.layer.value_or(-1), channel.unit.value_or(-1), channel.isDistance);
}

} // namespace

Cache::Cache(std::int64_t budgetBytes)
    : m_small(budgetBytes / 8)
    , m_large(budgetBytes)
{
}

template <class T>
std::optional<T> Cache::findEntry(const QByteArray& key)
{
    const std::scoped_lock lock(m_mutex);
    const T* found = std::get_if<T>(m_small.contains(key) ? m_small.object(key) : m_large.object(key));
    return found ? std::optional(*found) : std::nullopt;
}

void Cache::keepEntry(const QByteArray& key, Entry entry, std::int64_t bytes)
{
    const std::scoped_lock lock(m_mutex);
    (bytes <= m_small.maxCost() / 4 ? m_small : m_large).insert(key, new Entry(std::move(entry)), bytes);
}

CachedField Cache::field(const std::shared_ptr<const void>& origin, const QByteArray& variant,
                         const std::function<CachedField()>& load)
{
    // This comes first, as the new origin may have the address of one that has gone.
    dropOrphans();
    const QByteArray key = "field" + cacheKey(quintptr(origin.get())) + variant;
    if (const auto kept = findEntry<CachedField>(key))
        return *kept;

    CachedField loaded = load();
    // However large they are, two fields stay, with room for samples: the one on show, and the newest or the
    // one that it is compared with. Else every picture would read its file again.
    keepEntry(key, loaded, std::min<std::int64_t>(loaded.bytes, m_large.maxCost() * 2 / 5));
    const std::scoped_lock lock(m_mutex);
    m_lineages.push_back({origin, key, loaded.field->serial()});
    return loaded;
}

void Cache::clear()
{
    const std::scoped_lock lock(m_mutex);
    m_small.clear();
    m_large.clear();
    m_lineages.clear();
}

void Cache::dropOrphans()
{
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_lineages, [this](const Lineage& lineage) {
        if (!lineage.origin.expired())
            return false;
        const QByteArray prefix = samplesPrefix(lineage.fieldSerial);
        for (QCache<QByteArray, Entry>* entries : {&m_small, &m_large}) {
            for (const QByteArray& key : entries->keys()) {
                if (key == lineage.fieldKey || key.startsWith(prefix))
                    entries->remove(key);
            }
        }
        return true;
    });
}

SamplesPointer Cache::find(const DensityField& field, const Grid& grid, const Channel& channel)
{
    return findEntry<SamplesPointer>(samplesKey(field, grid, channel)).value_or(nullptr);
}

void Cache::keep(const DensityField& field, const Channel& channel, const SamplesPointer& samples)
{
    keepEntry(samplesKey(field, samples->grid, channel), samples,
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

} // namespace tensorscope::nerf
