#include "model/core/Activity.h"

#include "model/core/LatestJob.h"
#include "model/core/Parallel.h"

#include <QPointer>

#include <algorithm>

namespace tensorscope {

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
        m_threads.start([held = std::move(data)] {});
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
