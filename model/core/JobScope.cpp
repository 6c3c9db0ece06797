#include "model/core/JobScope.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace tensorscope {
namespace {

thread_local const JobScope* currentJob = nullptr;

struct KeptResource {
    const JobScope* job = nullptr;
    std::shared_ptr<const void> resource;
};

// Closing a file may wait for its mount, so nothing is let go of under this lock.
std::mutex keptMutex;
std::vector<KeptResource> keptResources;

} // namespace

JobScope::JobScope(const JobScope* job)
    : m_outer(std::exchange(currentJob, job ? job : this))
{
}

JobScope::JobScope(Task task)
    : m_outer(std::exchange(currentJob, this))
    , m_task(std::move(task))
{
}

JobScope::~JobScope()
{
    currentJob = m_outer;
    std::vector<KeptResource> released;
    const std::scoped_lock lock(keptMutex);
    for (KeptResource& kept : keptResources) {
        if (kept.job == this)
            released.push_back(std::exchange(kept, {}));
    }
    std::erase_if(keptResources, [](const KeptResource& kept) { return !kept.job; });
}

const JobScope* JobScope::current()
{
    return currentJob;
}

Task JobScope::task()
{
    return currentJob ? currentJob->m_task.quiet() : Task();
}

void JobScope::keep(std::shared_ptr<const void> resource)
{
    constexpr std::size_t mostKept = 64;
    if (!currentJob)
        return;
    KeptResource oldest;
    const std::scoped_lock lock(keptMutex);
    keptResources.push_back({currentJob, std::move(resource)});
    if (keptResources.size() > mostKept) {
        oldest = std::move(keptResources.front());
        keptResources.erase(keptResources.begin());
    }
}

} // namespace tensorscope
