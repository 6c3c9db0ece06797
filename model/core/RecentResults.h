#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <mutex>

namespace tensorscope {

/// The results that were made last, so that going back to a step, or exporting it, costs nothing. Any thread
/// may use it.
template <class Key, class T>
class RecentResults {
public:
    explicit RecentResults(std::size_t capacity)
        : m_capacity(capacity)
    {
    }

    /// Nobody waits while `make()` runs, so two threads may both make the same.
    template <class Make>
    std::shared_ptr<const T> get(const Key& key, Make make)
    {
        std::unique_lock lock(m_mutex);
        if (const auto found = std::ranges::find(m_entries, key, &Entry::first); found != m_entries.end()) {
            std::rotate(m_entries.begin(), found, found + 1);
            return m_entries.front().second;
        }
        lock.unlock();
        auto result = std::make_shared<const T>(make());
        lock.lock();
        m_entries.emplace_front(key, result);
        if (m_entries.size() > m_capacity)
            m_entries.pop_back();
        return result;
    }

private:
    using Entry = std::pair<Key, std::shared_ptr<const T>>;

    std::size_t m_capacity;
    std::mutex m_mutex;
    std::deque<Entry> m_entries;
};

} // namespace tensorscope
