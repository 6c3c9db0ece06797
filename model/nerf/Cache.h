#pragma once

#include "model/core/Limits.h"
#include "model/nerf/Samples.h"

#include <QCache>

#include <functional>
#include <mutex>
#include <variant>

namespace tensorscope::nerf {

struct CachedField {
    FieldPointer field;
    std::int64_t bytes = 0;
    std::int64_t nonFiniteWeights = 0;
};

/// Keeps fields and samples within a memory budget, dropping those unused for longest. Any thread may use it.
/// Small results are quick to make again, and a live run brings new ones without end, so they have a budget
/// of their own, an eighth as large. They then neither fill the memory nor push out a large volume.
class Cache {
public:
    explicit Cache(std::int64_t budgetBytes = 512 * limits::mebibyte);

    /// The field that `load` makes of `origin`, which is what a checkpoint or a log holds; `variant` tells
    /// the fields of one origin apart. It also frees all that came of files since deleted, rewritten or
    /// closed.
    CachedField field(const std::shared_ptr<const void>& origin, const QByteArray& variant,
                      const std::function<CachedField()>& load);
    void clear();

    /// Null if they are not kept.
    SamplesPointer find(const DensityField& field, const Grid& grid, const Channel& channel = {});
    void keep(const DensityField& field, const Channel& channel, const SamplesPointer& samples);
    SamplesPointer sample(const DensityField& field, const Grid& grid, const Channel& channel,
                          const Task& task);

private:
    using Entry = std::variant<CachedField, SamplesPointer>;

    struct Lineage {
        std::weak_ptr<const void> origin;
        QByteArray fieldKey;
        std::uint64_t fieldSerial;
    };

    template <class T>
    std::optional<T> findEntry(const QByteArray& key);
    void keepEntry(const QByteArray& key, Entry entry, std::int64_t bytes);
    void dropOrphans();

    std::mutex m_mutex;
    QCache<QByteArray, Entry> m_small;
    QCache<QByteArray, Entry> m_large;
    std::vector<Lineage> m_lineages;
};

/// A key for the cache, from values that have no padding.
template <class... Values>
QByteArray cacheKey(const Values&... values)
{
    QByteArray key;
    (key.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
    return key;
}

} // namespace tensorscope::nerf
