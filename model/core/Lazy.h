#pragma once

#include "model/core/Task.h"

#include <functional>
#include <memory>
#include <mutex>

namespace tensorscope {

/// A value that the first worker to need it makes, and that all then share. A failure is not kept.
template <class T>
class Lazy {
public:
    explicit Lazy(std::function<T(const Task&)> make)
        : m_make(std::move(make))
    {
    }

    /// For a value that is kept elsewhere, and may be let go of and made again.
    struct Borrowed {
        /// Called for every get(), by one thread at a time.
        std::function<std::shared_ptr<const T>(const Task&)> fetch;
    };
    explicit Lazy(Borrowed borrowed)
        : m_borrowed(std::move(borrowed))
    {
    }

    /// May block for as long as making takes: not for the GUI thread.
    std::shared_ptr<const T> get(const Task& task) const
    {
        const std::scoped_lock lock(m_mutex);
        if (m_borrowed.fetch)
            return m_borrowed.fetch(task);
        if (!m_value)
            m_value = std::make_shared<const T>(m_make(task));
        return m_value;
    }

private:
    std::function<T(const Task&)> m_make;
    Borrowed m_borrowed;
    mutable std::mutex m_mutex;
    mutable std::shared_ptr<const T> m_value;
};

} // namespace tensorscope
