#include "readers/containers/remote/sftp/SftpSession.h"

#include "model/core/JobScope.h"
#include "readers/containers/remote/Access.h"

#include <QRegularExpression>

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <system_error>

namespace tensorscope::remote::sftp {
namespace {

constexpr std::uint32_t protocolVersion = 3;

/// Adds what has arrived, without waiting. Gives false once the other end has closed.
bool receiveInto(QByteArray& bytes, const QFile& socket)
{
    std::array<char, 64 << 10> buffer;
    const ssize_t count = ::recv(socket.handle(), buffer.data(), buffer.size(), MSG_DONTWAIT);
    bytes.append(buffer.data(), std::max<ssize_t>(count, 0));
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

void waitFor(const Session::Answer& answer)
{
    const Task task = JobScope::task();
    do
        task.throwIfStopped();
    while (answer.wait_for(stopCheckPause) != std::future_status::ready);
}

} // namespace

Session::SocketPair::SocketPair()
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw systemError({}, errno);
    ours.open(ends[0], QFile::ReadWrite | QFile::Unbuffered, QFile::AutoCloseHandle);
    theirs.open(ends[1], QFile::ReadWrite | QFile::Unbuffered, QFile::AutoCloseHandle);
}

Session::Session(const QStringList& command)
{
    try {
        m_ssh.emplace(command,
                      std::array{m_data.theirs.handle(), m_data.theirs.handle(), m_errors.theirs.handle()},
                      askingVariables());
    } catch (const std::system_error& failure) {
        throw Outage(Text::tr("the program %1 cannot be started: %2")
                         .arg(command.front(), QString::fromStdString(failure.code().message())),
                     true);
    }
    m_data.theirs.close();
    m_queued = packet(Request::Init, protocolVersion, {});
    m_thread = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

Session::Answer Session::send(Request request, const QByteArray& fields)
{
    std::promise<Reply> promise;
    Answer answer = promise.get_future();
    const std::scoped_lock lock(m_mutex);
    if (m_outage) {
        promise.set_exception(std::make_exception_ptr(*m_outage));
        return answer;
    }
    if (m_awaited.empty())
        m_heardAt = Clock::now();
    if (m_queued.isEmpty())
        wake();
    m_queued += packet(request, ++m_lastNumber, fields);
    m_awaited.emplace(m_lastNumber, std::move(promise));
    return answer;
}

Reply Session::await(Answer answer)
{
    waitFor(answer);
    return answer.get();
}

QByteArray Session::open(Request request, const QByteArray& fields)
{
    Answer answer = send(request, fields);
    try {
        waitFor(answer);
    } catch (...) {
        const std::scoped_lock lock(m_mutex);
        m_abandoned.push_back(std::move(answer));
        throw;
    }
    return answer.get().handle();
}

void Session::closeAbandoned()
{
    std::vector<Answer> answered;
    {
        const std::scoped_lock lock(m_mutex);
        const auto ready = std::ranges::partition(m_abandoned, [](const Answer& answer) {
            return answer.wait_for(Clock::duration()) != std::future_status::ready;
        });
        std::ranges::move(ready, std::back_inserter(answered));
        m_abandoned.erase(ready.begin(), ready.end());
    }
    for (Answer& answer : answered) {
        if (const Result<QByteArray> handle = attempt([&] { return answer.get().handle(); }))
            send(Request::Close, string(*handle));
    }
}

void Session::wake()
{
    ::send(m_alarm.theirs.handle(), "!", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

void Session::serve(const std::stop_token& stop)
{
    const std::stop_callback wakeToStop(stop, [this] { wake(); });
    const Result<Outage> outcome = attempt([&] {
        while (!stop.stop_requested() && exchange()) { }
        return stop.stop_requested() ? Outage(Text::tr("the connection was closed")) : outageAtEnd();
    });
    m_ssh.reset();

    const std::scoped_lock lock(m_mutex);
    m_outage = outcome ? *outcome : Outage(outcome.error().cause(), !m_hasLoggedIn);
    m_hasEnded = true;
    for (auto& [number, promise] : std::exchange(m_awaited, {}))
        promise.set_exception(std::make_exception_ptr(*m_outage));
}

bool Session::exchange()
{
    constexpr int silenceCheckMilliseconds = 1000;
    std::array<pollfd, 3> watched{{{m_data.ours.handle(), POLLIN, 0},
                                   {m_errors.ours.handle(), POLLIN, 0},
                                   {m_alarm.ours.handle(), POLLIN, 0}}};
    {
        const std::scoped_lock lock(m_mutex);
        sendQueued();
        if (!m_queued.isEmpty())
            watched[0].events |= POLLOUT;
        // Before the login, it may be the user who takes the time.
        if (m_hasLoggedIn && !m_awaited.empty() && Clock::now() - m_heardAt > longestSilence)
            throw Error(Text::tr("the connection was lost: the server has not answered for %1 s")
                            .arg(longestSilence.count()));
    }
    ::poll(watched.data(), watched.size(), silenceCheckMilliseconds);
    if (QByteArray rings; watched[2].revents != 0)
        receiveInto(rings, m_alarm.ours);
    if (watched[1].revents != 0)
        readComplaints();
    const bool isOpen = receiveInto(m_received, m_data.ours);
    for (Reply& reply : takeReplies(m_received))
        deliver(std::move(reply));
    closeAbandoned();
    return isOpen;
}

void Session::sendQueued()
{
    if (m_queued.isEmpty())
        return;
    const ssize_t sent =
        ::send(m_data.ours.handle(), m_queued.constData(), m_queued.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    m_queued.remove(0, std::max<ssize_t>(sent, 0));
}

void Session::deliver(Reply reply)
{
    const std::scoped_lock lock(m_mutex);
    m_heardAt = Clock::now();
    if (reply.isVersion()) {
        if (reply.number != protocolVersion)
            throw Error(Text::tr("the server speaks version %1 of SFTP, and not 3").arg(reply.number));
        m_hasLoggedIn = true;
    } else if (auto awaited = m_awaited.extract(reply.number)) {
        awaited.mapped().set_value(std::move(reply));
    }
}

void Session::readComplaints()
{
    constexpr qsizetype mostKept = 2048;
    receiveInto(m_complaints, m_errors.ours);
    m_complaints = m_complaints.right(mostKept);
}

Outage Session::outageAtEnd()
{
    constexpr int mostPauses = 20;
    for (int pauses = 0; pauses < mostPauses && !m_ssh->status(); ++pauses)
        std::this_thread::sleep_for(stopCheckPause / 5);
    readComplaints();
    const QStringList lines = QString::fromUtf8(m_complaints).remove('\r').split('\n', Qt::SkipEmptyParts);
    if (m_hasLoggedIn)
        return Outage(Text::tr("the connection was lost"));
    if (WIFSIGNALED(m_ssh->status().value_or(0)))
        return Outage(Text::tr("the login was cancelled"), true);

    static const QRegularExpression refusal(
        "Permission denied|Host key verification|authentication failures|subsystem request failed");
    const QStringList last = lines.mid(std::max<qsizetype>(0, lines.size() - 2));
    return Outage(last.isEmpty() ? Text::tr("ssh could not connect, and gave no reason")
                                 : Text::tr("ssh could not connect: %1").arg(last.join(' ')),
                  !lines.filter(refusal).isEmpty());
}

} // namespace tensorscope::remote::sftp
