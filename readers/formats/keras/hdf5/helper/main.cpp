#include "model/core/Limits.h"
#include "readers/formats/keras/hdf5/helper/Library.h"
#include "readers/formats/keras/hdf5/helper/Values.h"
#include "readers/formats/keras/hdf5/helper/Walk.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

namespace tensorscope::hdf5 {
namespace {

constexpr int programSocket = STDIN_FILENO;
/// Enough for the largest chunk, packed and unpacked.
constexpr std::int64_t workingBytes = 3 * limits::inflatedBytes;

/// The file, as the program reads it for us.
class ProgramBytes : public ByteSource {
public:
    explicit ProgramBytes(std::int64_t size)
        : m_size(size)
    {
    }

    std::int64_t size() const override { return m_size; }
    QString path() const override { return {}; }

    void read(std::int64_t offset, std::int64_t count, std::byte* out) const override
    {
        for (std::int64_t done = 0; done < count; done += mostReadBytes) {
            const qint64 wanted = std::min(mostReadBytes, count - done);
            sendMessage(programSocket, {Message::Kind::Read, pack(qint64(offset + done), wanted)});
            std::memcpy(out + done, receiveMessage(programSocket).body.constData(), wanted);
        }
    }

private:
    std::int64_t m_size;
};

void limitGrowth(std::int64_t bytes)
{
    std::int64_t pages = 0;
    if (!(std::ifstream("/proc/self/statm") >> pages))
        return;
    const auto size = rlim_t(pages * ::sysconf(_SC_PAGESIZE) + bytes);
    const rlimit limit{size, size};
    ::setrlimit(RLIMIT_AS, &limit);
}

QByteArray answerTo(const Request& request, const ByteRange& file)
{
    limitGrowth(workingBytes + 2 * request.answerBytes);
    noteProgress();
    if (request.kind == Request::Kind::Listing || request.kind == Request::Kind::DetailedListing)
        return pack(listContents(file, request.kind == Request::Kind::DetailedListing));
    if (request.kind == Request::Kind::Strings)
        return pack(datasetStrings(file, request.selections.front().dataset));
    return selectedValues(file, request);
}

void serveOneRequest()
{
    const std::tuple<Request, qint64> asked = unpack<Request, qint64>(receiveMessage(programSocket).body);
    const ByteRange file(std::make_shared<ProgramBytes>(std::get<qint64>(asked)));
    if (const Result<QByteArray> answer = attempt([&] { return answerTo(std::get<Request>(asked), file); }))
        sendMessage(programSocket, {Message::Kind::Answer, *answer});
    else
        sendMessage(programSocket,
                    {Message::Kind::Failure, pack(answer.error().cause(), answer.error().kind())});
}

/// Each request gets a fresh copy of this process, with its own limits, so that nothing which a damaged file
/// does to the library reaches the next file. With one thread, forking is safe here. The first copy that
/// fails ends the helper, and the program sees the socket close.
void serveRequests()
{
    // A crash is foreseen: it runs no handler and leaves no core.
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPROF, SIGCHLD})
        std::signal(signal, SIG_DFL);
    ::prctl(PR_SET_DUMPABLE, 0);
    checked(H5open());
    sendMessage(programSocket, {Message::Kind::Ready, {}});

    for (int status = 0; status == 0;) {
        const pid_t copy = ::fork();
        if (copy == 0) {
            ::prctl(PR_SET_PDEATHSIG, SIGKILL);
            ::_exit(attempt(serveOneRequest) ? 0 : 1);
        }
        if (copy < 0 || ::waitpid(copy, &status, 0) < 0)
            return;
    }
}

} // namespace
} // namespace tensorscope::hdf5

int main()
{
    ::_exit(tensorscope::attempt(tensorscope::hdf5::serveRequests) ? 0 : 1);
}
