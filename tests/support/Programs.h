#pragma once

#include "model/core/ChildProcess.h"

#include <QThread>

#include <unistd.h>

// Tests start programs as the product does, since ThreadSanitizer cannot follow a QProcess.
namespace tensorscope::testing {

/// Waits for its end.
inline bool succeeds(ChildProcess& program)
{
    while (!program.status())
        QThread::msleep(5);
    return program.status() == 0;
}

inline bool succeeds(const QStringList& command)
{
    ChildProcess program(command, {ChildProcess::noStream, STDOUT_FILENO, STDERR_FILENO});
    return succeeds(program);
}

} // namespace tensorscope::testing
