#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/diagram/Dot.h"

#include <QFile>
#include <QScopeGuard>

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>

namespace tensorscope {
namespace {

Error dotStartFailure(int code)
{
    if (code == ENOENT)
        return Error(Text::tr("drawing the graph needs the program dot, which is not on the PATH; install "
                              "Graphviz, as with: sudo apt install graphviz"));
    return Error(Text::tr("Graphviz's dot cannot be started: %1")
                     .arg(QString::fromStdString(std::generic_category().message(code))));
}

/// A stream of the program. Unlike a pipe it never fills, so neither side waits for the other.
class MemoryFile : public QFile {
public:
    MemoryFile()
    {
        const int descriptor = ::memfd_create("dot", MFD_CLOEXEC);
        if (descriptor < 0 || !open(descriptor, ReadWrite | Unbuffered, AutoCloseHandle))
            throw dotStartFailure(errno);
    }

    void rewind() { ::lseek(handle(), 0, SEEK_SET); }
};

/// Not a QProcess, which forks: that copies the page tables of a process that may hold gigabytes.
pid_t startDot(const std::array<MemoryFile, 3>& streams)
{
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < std::ssize(streams); ++stream)
        ::posix_spawn_file_actions_adddup2(&actions, streams[stream].handle(), stream);
    ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    std::string program = "dot";
    std::string format = "-Tjson0";
    const std::array<char*, 3> arguments{program.data(), format.data(), nullptr};
    pid_t process = 0;
    const int code = ::posix_spawnp(&process, program.c_str(), &actions, nullptr, arguments.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    if (code != 0)
        throw dotStartFailure(code);
    return process;
}

} // namespace

QByteArray runDot(const QByteArray& source, const Task& task, std::chrono::milliseconds timeLimit)
{
    std::array<MemoryFile, 3> streams;
    auto& [input, output, errors] = streams;
    if (input.write(source) != source.size())
        throw dotStartFailure(errno);
    input.rewind();

    const pid_t process = startDot(streams);
    auto killer = qScopeGuard([process] {
        ::kill(process, SIGKILL);
        ::waitpid(process, nullptr, 0);
    });
    const auto deadline = std::chrono::steady_clock::now() + timeLimit;
    int status = 0;
    while (::waitpid(process, &status, WNOHANG) == 0) {
        task.throwIfStopped();
        if (std::chrono::steady_clock::now() > deadline)
            throw Error(Text::tr("the layout took longer than the limit of %1 s; open fewer scopes")
                            .arg(roundedText(std::chrono::duration<double>(timeLimit).count())));
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    killer.dismiss();

    output.rewind();
    errors.rewind();
    if (status != 0) {
        const QString said = QString::fromUtf8(errors.readLine(200)).trimmed();
        throw Error(
            Text::tr("Graphviz's dot failed: %1").arg(said.isEmpty() ? Text::tr("it gave no reason") : said));
    }
    return output.read(std::min(output.size(), qint64(limits::headerBytes)));
}

} // namespace tensorscope
