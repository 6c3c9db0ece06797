#pragma once

#include "model/core/ChildProcess.h"
#include "readers/containers/remote/sftp/SftpPackets.h"

#include <QFile>

#include <future>
#include <thread>
#include <unordered_map>

namespace tensorscope::remote::sftp {

/// One run of ssh, with any number of requests under way. Any thread may use it.
class Session {
public:
    using Answer = std::future<Reply>;

    explicit Session(const QStringList& command);

    /// It never waits, and may be called before the login has ended.
    Answer send(Request request, const QByteArray& fields);
    /// Throws an Outage once the connection has ended, and throws when the job is stopped.
    static Reply await(Answer answer);
    /// Sends an Open or an OpenFolder, and gives the handle. One that comes after the job was stopped is
    /// closed.
    QByteArray open(Request request, const QByteArray& fields);

    bool hasEnded() const { return m_hasEnded; }
    bool hasLoggedIn() const { return m_hasLoggedIn; }

private:
    using Clock = std::chrono::steady_clock;

    /// Our end, and that of ssh, or both ours.
    struct SocketPair {
        SocketPair();
        QFile ours;
        QFile theirs;
    };

    void serve(const std::stop_token& stop);
    /// Gives false once ssh has closed its output.
    bool exchange();
    void sendQueued();
    void deliver(Reply reply);
    void closeAbandoned();
    void readComplaints();
    Outage outageAtEnd();
    void wake();

    SocketPair m_data;
    SocketPair m_errors;
    SocketPair m_alarm;
    std::optional<ChildProcess> m_ssh;
    QByteArray m_received;
    QByteArray m_complaints;
    std::atomic<bool> m_hasLoggedIn = false;
    std::atomic<bool> m_hasEnded = false;

    std::mutex m_mutex;
    QByteArray m_queued;
    std::unordered_map<std::uint32_t, std::promise<Reply>> m_awaited;
    std::vector<Answer> m_abandoned;
    std::uint32_t m_lastNumber = 0;
    Clock::time_point m_heardAt;
    std::optional<Outage> m_outage;

    std::jthread m_thread;
};

} // namespace tensorscope::remote::sftp
