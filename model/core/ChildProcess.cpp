#include "model/core/ChildProcess.h"

#include "model/core/Paths.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <vector>

namespace tensorscope {
namespace {

/// As exec takes them.
struct SystemWords {
    explicit SystemWords(const QStringList& words)
    {
        for (const QString& word : words)
            pointers.push_back(bytes.emplace_back(pathToSystem(word)).data());
        pointers.push_back(nullptr);
    }

    QByteArrayList bytes;
    std::vector<char*> pointers;
};

QStringList environmentWith(QStringList variables)
{
    QStringList names;
    for (const QString& variable : std::as_const(variables))
        names << variable.section('=', 0, 0);
    for (char** entry = environ; *entry; ++entry) {
        if (const QString variable = pathFromSystem(*entry); !names.contains(variable.section('=', 0, 0)))
            variables << variable;
    }
    return variables;
}

} // namespace

ChildProcess::ChildProcess(const QStringList& command, const std::array<int, 3>& streams,
                           const QStringList& variables)
{
    const SystemWords arguments(command);
    const SystemWords environment(environmentWith(variables));
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < std::ssize(streams); ++stream) {
        if (streams[stream] == noStream)
            ::posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
        else
            ::posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    }
    ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const int code = ::posix_spawnp(&m_id, arguments.bytes.value(0).constData(), &actions, nullptr,
                                    arguments.pointers.data(), environment.pointers.data());
    ::posix_spawn_file_actions_destroy(&actions);
    if (code != 0)
        throw std::system_error(code, std::generic_category());
}

ChildProcess::~ChildProcess()
{
    if (m_status)
        return;
    ::kill(m_id, SIGKILL);
    while (::waitpid(m_id, nullptr, 0) < 0 && errno == EINTR) { }
}

std::optional<int> ChildProcess::status()
{
    if (int status = 0; !m_status && ::waitpid(m_id, &status, WNOHANG) != 0)
        m_status = status;
    return m_status;
}

} // namespace tensorscope
