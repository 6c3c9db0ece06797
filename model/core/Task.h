#pragma once

#include "model/core/Error.h"

#include <atomic>
#include <memory>
#include <stop_token>

namespace tensorscope {

/// What long work is handed: a way to notice that it should stop, and to say how far it is.
/// Any thread may use it. A default Task never stops and reports to nobody.
class Task {
public:
    /// The fraction done, or a negative number while that is unknown.
    using Progress = std::atomic<double>;

    Task() = default;
    explicit Task(std::stop_token stop, std::shared_ptr<Progress> progress = {})
        : m_stop(std::move(stop))
        , m_progress(std::move(progress))
    {
    }

    bool isStopped() const { return m_stop.stop_requested(); }

    void throwIfStopped() const
    {
        if (isStopped())
            throw Error::cancelled();
    }

    void report(double done, double total) const
    {
        if (m_progress && total > 0)
            m_progress->store(done / total, std::memory_order_relaxed);
    }

    /// For a step inside larger work, which should stop with it but not move its progress bar.
    Task quiet() const { return Task(m_stop); }

private:
    std::stop_token m_stop;
    std::shared_ptr<Progress> m_progress;
};

} // namespace tensorscope
