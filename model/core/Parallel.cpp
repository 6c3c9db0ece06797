#include "model/core/Parallel.h"

#include "model/core/ThreadPool.h"

#include <QThread>

#include <algorithm>

namespace tensorscope {
namespace {

/// Shared with helpers, which may arrive after the loop has ended and must then touch nothing else.
class SharedLoop {
public:
    SharedLoop(std::int64_t count, const Task& task, const std::function<void(std::int64_t)>& body)
        : m_count(count)
        , m_task(task)
        , m_body(body)
    {
    }

    void help()
    {
        {
            const std::scoped_lock lock(m_mutex);
            if (m_next >= m_count)
                return;
            ++m_helpers;
        }
        work();
        const std::scoped_lock lock(m_mutex);
        --m_helpers;
        m_helperLeft.notify_one();
    }

    void run()
    {
        work();
        std::unique_lock lock(m_mutex);
        m_helperLeft.wait(lock, [this] { return m_helpers == 0; });
        if (m_failure)
            std::rethrow_exception(std::exchange(m_failure, nullptr));
    }

private:
    void work()
    {
        try {
            for (std::int64_t index = m_next++; index < m_count; index = m_next++) {
                m_task.throwIfStopped();
                m_body(index);
                m_task.report(double(++m_finished), double(m_count));
            }
        } catch (...) {
            const std::scoped_lock lock(m_mutex);
            m_next = m_count;
            if (!m_failure)
                m_failure = std::current_exception();
        }
    }

    const std::int64_t m_count;
    const Task& m_task;
    const std::function<void(std::int64_t)>& m_body;
    std::atomic<std::int64_t> m_next = 0;
    std::atomic<std::int64_t> m_finished = 0;
    std::mutex m_mutex;
    std::condition_variable m_helperLeft;
    int m_helpers = 0;
    std::exception_ptr m_failure;
};

} // namespace

int coreCount()
{
    static const int cores = std::max(1, QThread::idealThreadCount());
    return cores;
}

void parallelFor(std::int64_t count, const Task& task, const std::function<void(std::int64_t)>& body)
{
    // One more than a loop asks for: once its caller only waits, a loop nested in a helper can use that core.
    static ThreadPool helpers(coreCount());

    const auto loop = std::make_shared<SharedLoop>(count, task, body);
    for (std::int64_t helper = 1; helper < std::min<std::int64_t>(count, coreCount()); ++helper)
        helpers.start([loop] { loop->help(); });
    loop->run();
}

} // namespace tensorscope
