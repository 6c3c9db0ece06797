#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tensorscope {

/// Threads that are started when first needed. It stands in for QThreadPool, whose locks
/// ThreadSanitizer cannot see. Destroying it waits for the work that has begun, and drops the rest.
class ThreadPool {
public:
    explicit ThreadPool(int maximumThreads);
    ~ThreadPool();

    /// `work` must not throw.
    void start(std::function<void()> work);

private:
    void serve();

    const int m_maximumThreads;
    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::deque<std::function<void()>> m_queue;
    std::size_t m_idleThreads = 0;
    bool m_closing = false;
    std::vector<std::thread> m_threads;
};

} // namespace tensorscope
