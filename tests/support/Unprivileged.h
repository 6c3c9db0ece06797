#pragma once

#include <QtGlobal>

#include <unistd.h>

namespace tensorscope::testing {

/// While it lives, permissions bind the process even if it was started by root. Make scratch folders after
/// it.
class Unprivileged {
public:
    Unprivileged()
    {
        constexpr uid_t nobody = 65534;
        if (m_user != 0)
            return;
        // Root's own temporary folder may be closed to others.
        qunsetenv("TMPDIR");
        if (::seteuid(nobody) != 0)
            qFatal("Cannot give up root's privileges");
    }

    ~Unprivileged()
    {
        if (::seteuid(m_user) != 0)
            qFatal("Cannot take back the user's privileges");
    }

    Q_DISABLE_COPY_MOVE(Unprivileged)

private:
    uid_t m_user = ::geteuid();
};

} // namespace tensorscope::testing
