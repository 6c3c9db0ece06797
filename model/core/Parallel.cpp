#include "model/core/Parallel.h"

#include "model/core/JobScope.h"
#include "model/core/Paths.h"
#include "model/core/ThreadPool.h"

#include <QThread>

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <ctime>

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
        {
            const JobScope job(m_job);
            work();
        }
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
    const JobScope* const m_job = JobScope::current();
    std::atomic<std::int64_t> m_next = 0;
    std::atomic<std::int64_t> m_finished = 0;
    std::mutex m_mutex;
    std::condition_variable m_helperLeft;
    int m_helpers = 0;
    std::exception_ptr m_failure;
};

void addHelpers(const std::shared_ptr<SharedLoop>& loop, ThreadPool& pool, std::int64_t count)
{
    for (std::int64_t helper = 0; helper < count; ++helper)
        pool.start([loop] { loop->help(); });
}

void runOnCores(const std::shared_ptr<SharedLoop>& loop, std::int64_t count)
{
    // One more than a loop asks for: once its caller only waits, a loop nested in a helper can use that core.
    static ThreadPool helpers(coreCount());
    addHelpers(loop, helpers, std::min<std::int64_t>(count, coreCount()) - 1);
    loop->run();
}

std::chrono::nanoseconds threadProcessorTime()
{
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// How often another thread has taken this one's core, which also makes time pass.
long threadPreemptions()
{
    rusage usage{};
    ::getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nivcsw;
}

} // namespace

int coreCount()
{
    static const int cores = std::max(1, QThread::idealThreadCount());
    return cores;
}

void parallelFor(std::int64_t count, const Task& task, const std::function<void(std::int64_t)>& body)
{
    runOnCores(std::make_shared<SharedLoop>(count, task, body), count);
}

void parallelForIo(std::int64_t count, const Task& task, const std::function<void(std::int64_t)>& body,
                   const QString& path)
{
    using namespace std::chrono_literals;
    // Each may hold a descriptor or two.
    constexpr int mostWaiters = 32;
    static ThreadPool waiters(mostWaiters);

    std::shared_ptr<SharedLoop> loop;
    std::atomic<bool> isWide = isRemotePath(path);
    const std::function<void(std::int64_t)> timed = [&](std::int64_t index) {
        if (isWide || index + 1 == count)
            return body(index);
        const auto start = std::chrono::steady_clock::now();
        const auto computedBefore = threadProcessorTime();
        const long preemptionsBefore = threadPreemptions();
        body(index);
        const auto elapsed = std::chrono::steady_clock::now() - start;
        if (elapsed > 1ms && elapsed > 4 * (threadProcessorTime() - computedBefore)
            && threadPreemptions() == preemptionsBefore && !isWide.exchange(true))
            addHelpers(loop, waiters, std::min<std::int64_t>(count - index - 1, mostWaiters));
    };
    loop = std::make_shared<SharedLoop>(count, task, timed);
    if (isWide)
        addHelpers(loop, waiters, std::min<std::int64_t>(count - 1, mostWaiters));
    runOnCores(loop, count);
}

} // namespace tensorscope
