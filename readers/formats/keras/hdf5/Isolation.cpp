#include "readers/formats/keras/hdf5/Isolation.h"

#include "model/core/Limits.h"

#include <QDeadlineTimer>
#include <QScopeGuard>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <mutex>
#include <system_error>

namespace tensorscope::hdf5 {
namespace {

/// Processor time, so that a slow disk or a busy machine is not taken for a loop.
constexpr int patienceSeconds = 10;
/// Enough for the largest chunk, packed and unpacked.
constexpr std::int64_t workingBytes = 3 * limits::inflatedBytes;
constexpr int stopCheckMilliseconds = 20;

/// Goes before the answer, which is the work's bytes or an error's cause.
struct AnswerHeader {
    std::int64_t size = 0;
    std::int32_t hasFailed = 0;
    Error::Kind kind = Error::Kind::Failed;
};

Error startFailure()
{
    const QString reason = QString::fromStdString(std::generic_category().message(errno));
    return Error(Text::tr("the process that reads HDF5 cannot be started: %1").arg(reason));
}

void writeFully(int descriptor, const void* bytes, std::int64_t count)
{
    for (std::int64_t done = 0; done < count;) {
        const ssize_t written = ::write(descriptor, static_cast<const char*>(bytes) + done, count - done);
        if (written < 0 && errno != EINTR)
            return;
        done += std::max<ssize_t>(written, 0);
    }
}

/// Waits for a moment.
bool isReadable(int descriptor, const Task& task)
{
    task.throwIfStopped();
    pollfd waiting{descriptor, POLLIN, 0};
    return ::poll(&waiting, 1, stopCheckMilliseconds) > 0;
}

void readFully(int descriptor, void* bytes, std::int64_t count, const Task& task)
{
    for (std::int64_t done = 0; done < count;) {
        if (!isReadable(descriptor, task))
            continue;
        const ssize_t got = ::read(descriptor, static_cast<char*>(bytes) + done, count - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            throw Error(Text::tr("the file is damaged: the HDF5 library crashed or hung on it"));
        done += std::max<ssize_t>(got, 0);
    }
}

/// How often the process has gone to sleep, if it sleeps now.
std::optional<std::int64_t> sleepsOf(pid_t process)
{
    std::ifstream status("/proc/" + std::to_string(process) + "/status");
    bool isAsleep = false;
    for (std::string key, value; status >> key && std::getline(status, value);) {
        if (key == "State:")
            isAsleep = value.find("(sleeping)") != std::string::npos;
        else if (key == "voluntary_ctxt_switches:" && isAsleep)
            return std::stoll(value);
    }
    return std::nullopt;
}

/// False if the child sleeps for all of `patience` without once waking.
bool awaitAnswer(pid_t child, int descriptor, std::chrono::milliseconds patience, const Task& task)
{
    std::optional<std::int64_t> sleeps;
    for (QDeadlineTimer givingUp(patience); !isReadable(descriptor, task);) {
        const std::optional<std::int64_t> before = std::exchange(sleeps, sleepsOf(child));
        if (!sleeps || sleeps != before)
            givingUp.setRemainingTime(patience);
        else if (givingUp.hasExpired())
            return false;
    }
    return true;
}

void limitGrowth(std::int64_t bytes)
{
    std::int64_t pages = 0;
    if (!(std::ifstream("/proc/self/statm") >> pages))
        return;
    const auto size = rlim_t(pages * ::sysconf(_SC_PAGESIZE) + bytes);
    const rlimit limit{size, size};
    ::setrlimit(RLIMIT_AS, &limit);
}

[[noreturn]] void serve(const std::function<QByteArray()>& work, int descriptor)
{
    // A crash here is foreseen: it runs no handler of the parent's, prints nothing and leaves no core.
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPROF})
        std::signal(signal, SIG_DFL);
    ::prctl(PR_SET_DUMPABLE, 0);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (descriptor != STDERR_FILENO)
        ::close(STDERR_FILENO);
    noteProgress();

    AnswerHeader header;
    QByteArray answer;
    try {
        answer = work();
    } catch (...) {
        const Error error = currentError();
        answer = error.cause().toUtf8();
        header = {.hasFailed = 1, .kind = error.kind()};
    }
    header.size = answer.size();
    writeFully(descriptor, &header, sizeof header);
    writeFully(descriptor, answer.constData(), answer.size());
    ::_exit(0);
}

/// Gives the child, and the pipe from it.
std::pair<pid_t, int> startChild(const std::function<QByteArray()>& work)
{
    // Another thread's child must not inherit this pipe's writing end, or a crash would go unnoticed.
    static std::mutex starting;
    const std::scoped_lock lock(starting);

    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        throw startFailure();
    const auto closeWritingEnd = qScopeGuard([&] { ::close(ends[1]); });
    const pid_t child = ::fork();
    if (child == 0)
        serve(work, ends[1]);
    if (child < 0) {
        const auto closeReadingEnd = qScopeGuard([&] { ::close(ends[0]); });
        throw startFailure();
    }
    return {child, ends[0]};
}

/// Nothing if the child gets stuck.
std::optional<QByteArray> askChild(const std::function<QByteArray()>& work,
                                   std::chrono::milliseconds patience, const Task& task)
{
    const std::pair<pid_t, int> child = startChild(work);
    const auto endChild = qScopeGuard([&] {
        ::kill(child.first, SIGKILL);
        ::close(child.second);
        while (::waitpid(child.first, nullptr, 0) < 0 && errno == EINTR) { }
    });

    if (!awaitAnswer(child.first, child.second, patience, task))
        return std::nullopt;
    AnswerHeader header;
    readFully(child.second, &header, sizeof header, task);
    QByteArray answer(header.size, Qt::Uninitialized);
    readFully(child.second, answer.data(), answer.size(), task);
    if (header.hasFailed)
        throw Error(QString::fromUtf8(answer), {}, header.kind);
    return answer;
}

} // namespace

QByteArray isolated(const std::function<QByteArray()>& work, const Task& task, std::int64_t answerBytes)
{
    const auto limitedWork = [&] {
        limitGrowth(workingBytes + 2 * answerBytes);
        return work();
    };
    // A lock that another thread held at the fork stays held in the child for ever, so a child that only
    // sleeps is replaced. It may instead be waiting for a slow mount, so the next one gets twice as long.
    for (std::chrono::milliseconds patience(500);; patience *= 2) {
        if (std::optional<QByteArray> answer = askChild(limitedWork, patience, task))
            return std::move(*answer);
    }
}

void noteProgress()
{
    const itimerval timer{.it_value = {.tv_sec = patienceSeconds}};
    ::setitimer(ITIMER_PROF, &timer, nullptr);
}

} // namespace tensorscope::hdf5
