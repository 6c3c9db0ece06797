#pragma once

#include <QStringList>

#include <sys/types.h>

#include <array>
#include <optional>

namespace tensorscope {

/// Another program, started with no shell and with nothing of ours but its three streams. It is killed when
/// this is destroyed. Not a QProcess, which forks: that copies the page tables of a process that may hold
/// gigabytes.
class ChildProcess {
public:
    static constexpr int noStream = -1;

    /// `streams` are the descriptors for its input, output and errors, and `variables` (`NAME=value`) are
    /// added to our environment. Throws std::system_error if it cannot be started.
    ChildProcess(const QStringList& command, const std::array<int, 3>& streams,
                 const QStringList& variables = {});
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// As waitpid gives it; nothing while the program runs.
    std::optional<int> status();

private:
    pid_t m_id = 0;
    std::optional<int> m_status;
};

} // namespace tensorscope
