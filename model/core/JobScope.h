#pragma once

#include "model/core/Task.h"

#include <memory>

namespace tensorscope {

/// Marks this thread as working on one job or command, for as long as it lives. A parallel loop's helpers
/// join their caller's.
class JobScope {
public:
    /// Begins a job, or joins `job`, which must outlive this.
    explicit JobScope(const JobScope* job = nullptr);
    /// Begins a job that `task` stops.
    explicit JobScope(Task task);
    ~JobScope();
    JobScope(const JobScope&) = delete;
    JobScope& operator=(const JobScope&) = delete;

    /// Null outside a job.
    static const JobScope* current();
    /// For code that waits on a server, which is handed no task. Outside a job it never stops.
    static Task task();
    /// Keeps an open file, or the like, until the current job ends. All jobs together keep only the newest
    /// few dozen, as descriptors are scarce. Outside a job it does nothing.
    static void keep(std::shared_ptr<const void> resource);

private:
    const JobScope* m_outer;
    Task m_task;
};

} // namespace tensorscope
