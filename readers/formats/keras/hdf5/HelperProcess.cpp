#include "readers/formats/keras/hdf5/HelperProcess.h"

#include "model/core/Module.h"
#include "model/core/Parallel.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

namespace tensorscope::hdf5 {
namespace {

Error startFailure(const std::string& reason)
{
    return Error(
        Text::tr("the program that reads HDF5 cannot be started: %1").arg(QString::fromStdString(reason)));
}

class HelperProcess {
public:
    HelperProcess()
    {
        std::string program = libraryFilePath("hdf5-helper");
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw startFailure(std::generic_category().message(errno));

        // It outlives the job, so it must hold nothing of ours but the socket. A crash is foreseen, and
        // silent.
        posix_spawn_file_actions_t actions;
        ::posix_spawn_file_actions_init(&actions);
        ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
        ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
        ::posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
        ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
        const std::array<char*, 2> arguments{program.data(), nullptr};
        const int code =
            ::posix_spawn(&m_process, program.c_str(), &actions, nullptr, arguments.data(), environ);
        ::posix_spawn_file_actions_destroy(&actions);
        ::close(ends[1]);
        m_socket = ends[0];
        if (code != 0) {
            ::close(m_socket);
            throw startFailure(program + ": " + std::generic_category().message(code));
        }
    }

    ~HelperProcess()
    {
        ::kill(m_process, SIGKILL);
        ::close(m_socket);
        while (::waitpid(m_process, nullptr, 0) < 0 && errno == EINTR) { }
    }

    HelperProcess(const HelperProcess&) = delete;
    HelperProcess& operator=(const HelperProcess&) = delete;

    int socket() const { return m_socket; }

    /// An idle one has nothing to say, unless it was killed.
    bool hasEnded() const
    {
        pollfd waiting{m_socket, POLLIN, 0};
        return ::poll(&waiting, 1, 0) != 0;
    }

private:
    pid_t m_process = 0;
    int m_socket = -1;
};

/// Idle helpers are used again, as linking the library takes longer than most requests.
class HelperPool {
public:
    std::unique_ptr<HelperProcess> take(const Task& task)
    {
        for (const std::scoped_lock lock(m_mutex); !m_idle.empty();) {
            std::unique_ptr<HelperProcess> helper = std::move(m_idle.back());
            m_idle.pop_back();
            if (!helper->hasEnded())
                return helper;
        }
        auto helper = std::make_unique<HelperProcess>();
        if (!attempt([&] { receiveMessage(helper->socket(), &task); }))
            throw startFailure("it ended at once, as when the HDF5 library is not installed");
        return helper;
    }

    void putBack(std::unique_ptr<HelperProcess> helper)
    {
        const std::scoped_lock lock(m_mutex);
        if (std::ssize(m_idle) < coreCount())
            m_idle.push_back(std::move(helper));
    }

private:
    std::mutex m_mutex;
    std::vector<std::unique_ptr<HelperProcess>> m_idle;
};

} // namespace

QByteArray askHelper(const ByteRange& file, const Request& request, const Task& task)
{
    // It is never destroyed, as a worker may still be here at exit. A helper ends when its socket closes.
    static HelperPool& pool = *new HelperPool;

    // Whatever is thrown in the middle of the exchange ends the helper.
    std::unique_ptr<HelperProcess> helper = pool.take(task);
    sendMessage(helper->socket(), {Message::Kind::Request, pack(request, qint64(file.size()))});
    Message message = receiveMessage(helper->socket(), &task);
    for (; message.kind == Message::Kind::Read; message = receiveMessage(helper->socket(), &task)) {
        const auto [offset, count] = unpack<qint64, qint64>(message.body);
        const QByteArray bytes = file.slice(offset, count).readAll(mostReadBytes);
        sendMessage(helper->socket(), {Message::Kind::Answer, bytes});
    }
    pool.putBack(std::move(helper));

    if (message.kind == Message::Kind::Answer)
        return message.body;
    const auto [cause, kind] = unpack<QString, Error::Kind>(message.body);
    throw Error(cause, {}, kind);
}

} // namespace tensorscope::hdf5
