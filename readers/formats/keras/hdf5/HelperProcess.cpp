#include "readers/formats/keras/hdf5/HelperProcess.h"

#include "model/core/ChildProcess.h"
#include "model/core/Module.h"
#include "model/core/Parallel.h"
#include "model/core/Paths.h"

#include <QScopeGuard>

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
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
        const std::string program = libraryFilePath("hdf5-helper");
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw startFailure(std::generic_category().message(errno));

        m_socket = ends[0];
        const auto closeTheirs = qScopeGuard([&] { ::close(ends[1]); });
        try {
            // A crash is foreseen, and silent.
            m_process.emplace(QStringList(pathFromSystem(program.c_str())),
                              std::array{ends[1], ChildProcess::noStream, ChildProcess::noStream});
        } catch (const std::system_error& failure) {
            ::close(m_socket);
            throw startFailure(program + ": " + failure.code().message());
        }
    }

    ~HelperProcess() { ::close(m_socket); }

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
    std::optional<ChildProcess> m_process;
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
