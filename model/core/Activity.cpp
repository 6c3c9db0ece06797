#include "model/core/Activity.h"

#include "model/core/LatestJob.h"
#include "model/core/Parallel.h"

#include <QPointer>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace tensorscope {
namespace {

/// There may be more workers than cores, and at their priority the GUI thread would get a third of one. On
/// Linux niceness belongs to a thread, and those that it starts inherit it.
void giveWayToGuiThread()
{
    constexpr int extraNiceness = 8;
    ::setpriority(PRIO_PROCESS, ::gettid(), ::getpriority(PRIO_PROCESS, ::getpid()) + extraNiceness);
}

} // namespace

// More threads than cores, so that a quick job never queues behind slow or blocked ones.
Activity::Activity()
    : m_threads(coreCount() + 14)
{
}

Activity::Status Activity::status() const
{
    if (m_busy.empty())
        return {};
    return {m_busy.front()->label(), m_busy.front()->progress()};
}

void Activity::cancelAll()
{
    // A job's callback may destroy other jobs.
    const std::vector<QPointer<LatestJob>> jobs(m_busy.begin(), m_busy.end());
    for (const QPointer<LatestJob>& job : jobs) {
        if (job)
            job->cancelAndReport();
    }
}

void Activity::discard(std::shared_ptr<const void> data)
{
    if (data)
        runOnWorker([held = std::move(data)] {});
}

void Activity::runOnWorker(std::function<void()> work)
{
    m_threads.start([work = std::move(work)] {
        giveWayToGuiThread();
        work();
    });
}

void Activity::setBusy(LatestJob* job, bool busy)
{
    const bool wasBusy = isBusy();
    if (!busy)
        std::erase(m_busy, job);
    else if (std::ranges::find(m_busy, job) == m_busy.end())
        m_busy.push_back(job);
    if (wasBusy != isBusy())
        emit busyChanged(isBusy());
}

} // namespace tensorscope
