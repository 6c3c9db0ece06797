#pragma once

#include <memory>

namespace tensorscope {

/// Marks this thread as working on one job or command, for as long as it lives. A parallel loop's helpers
/// join their caller's.
class JobScope {
public:
    /// Begins a job, or joins `job`, which must outlive this.
    explicit JobScope(const JobScope* job = nullptr);
    ~JobScope();
    JobScope(const JobScope&) = delete;
    JobScope& operator=(const JobScope&) = delete;

    /// Null outside a job.
    static const JobScope* current();
    /// Keeps an open file, or the like, until the current job ends. All jobs together keep only the newest
    /// few dozen, as descriptors are scarce. Outside a job it does nothing.
    static void keep(std::shared_ptr<const void> resource);

private:
    const JobScope* m_outer;
};

} // namespace tensorscope
