#pragma once

#include <QtGlobal>

#include <sys/resource.h>

#include <csignal>

namespace tensorscope::testing {

/// While it lives, a write past that many bytes of a file fails, as on a full disk.
class FullDisk {
public:
    explicit FullDisk(rlim_t bytes)
        : m_handler(std::signal(SIGXFSZ, SIG_IGN))
    {
        ::getrlimit(RLIMIT_FSIZE, &m_usual);
        const rlimit small{bytes, m_usual.rlim_max};
        ::setrlimit(RLIMIT_FSIZE, &small);
    }

    ~FullDisk()
    {
        ::setrlimit(RLIMIT_FSIZE, &m_usual);
        std::signal(SIGXFSZ, m_handler);
    }

    Q_DISABLE_COPY_MOVE(FullDisk)

private:
    void (*m_handler)(int);
    rlimit m_usual{};
};

} // namespace tensorscope::testing
