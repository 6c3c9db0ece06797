#pragma once

#include "model/core/Limits.h"
#include "model/nerf/Samples.h"

#include <QCache>

#include <any>
#include <mutex>

namespace tensorscope::nerf {

/// Keeps fields and samples within a memory budget, dropping those unused for longest. Any thread may use it.
/// Small results are quick to make again, and a live run brings new ones without end, so they have a budget
/// of their own, an eighth as large. They then neither fill the memory nor push out a large volume.
class Cache {
public:
    explicit Cache(std::int64_t budgetBytes = 512 * limits::mebibyte);

    /// Null if they are not kept.
    SamplesPointer find(const DensityField& field, const Grid& grid, const Channel& channel = {});
    void keep(const DensityField& field, const Channel& channel, const SamplesPointer& samples);
    SamplesPointer sample(const DensityField& field, const Grid& grid, const Channel& channel,
                          const Task& task);

    template <class T>
    std::optional<T> find(const QByteArray& key)
    {
        const std::scoped_lock lock(m_mutex);
        const T* found = std::any_cast<T>(m_small.contains(key) ? m_small.object(key) : m_large.object(key));
        return found ? std::optional(*found) : std::nullopt;
    }

    void keep(const QByteArray& key, std::any value, std::int64_t bytes);

private:
    std::mutex m_mutex;
    QCache<QByteArray, std::any> m_small;
    QCache<QByteArray, std::any> m_large;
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
