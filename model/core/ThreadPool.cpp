#include "model/core/ThreadPool.h"

namespace tensorscope {

ThreadPool::ThreadPool(int maximumThreads)
    : m_maximumThreads(maximumThreads)
{
}

ThreadPool::~ThreadPool()
{
    {
        const std::scoped_lock lock(m_mutex);
        m_closing = true;
    }
    m_wake.notify_all();
    for (std::thread& thread : m_threads)
        thread.join();
}

void ThreadPool::start(std::function<void()> work)
{
    const std::scoped_lock lock(m_mutex);
    if (m_closing)
        return;
    m_queue.push_back(std::move(work));
    if (m_queue.size() > m_idleThreads && std::ssize(m_threads) < m_maximumThreads)
        m_threads.emplace_back([this] { serve(); });
    m_wake.notify_one();
}

void ThreadPool::serve()
{
    std::unique_lock lock(m_mutex);
    while (true) {
        ++m_idleThreads;
        m_wake.wait(lock, [this] { return m_closing || !m_queue.empty(); });
        --m_idleThreads;
        if (m_closing)
            return;
        std::function<void()> work = std::move(m_queue.front());
        m_queue.pop_front();
        lock.unlock();
        work();
        work = nullptr;
        lock.lock();
    }
}

} // namespace tensorscope
