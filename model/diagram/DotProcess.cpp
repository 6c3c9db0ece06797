#include "model/core/ChildProcess.h"
#include "model/core/Limits.h"
#include "model/core/Module.h"
#include "model/core/Numbers.h"
#include "model/core/Paths.h"
#include "model/diagram/Dot.h"

#include <QFile>

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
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

ChildProcess startDot(const std::array<MemoryFile, 3>& streams)
{
    // The archive has its own.
    const QString own = pathFromSystem(libraryFilePath("graphviz").c_str());
    const bool hasOwn = pathExists(own);
    try {
        return {{hasOwn ? own + "/dot" : "dot", "-Tjson0"},
                {streams[0].handle(), streams[1].handle(), streams[2].handle()},
                hasOwn ? QStringList("GVBINDIR=" + own) : QStringList()};
    } catch (const std::system_error& failure) {
        throw dotStartFailure(failure.code().value());
    }
}

} // namespace

QByteArray runDot(const QByteArray& source, const Task& task, std::chrono::milliseconds timeLimit)
{
    std::array<MemoryFile, 3> streams;
    auto& [input, output, errors] = streams;
    if (input.write(source) != source.size())
        throw dotStartFailure(errno);
    input.rewind();

    ChildProcess process = startDot(streams);
    const auto deadline = std::chrono::steady_clock::now() + timeLimit;
    while (!process.status()) {
        task.throwIfStopped();
        if (std::chrono::steady_clock::now() > deadline)
            throw Error(Text::tr("the layout took longer than the limit of %1 s; open fewer scopes")
                            .arg(roundedText(std::chrono::duration<double>(timeLimit).count())));
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }

    output.rewind();
    errors.rewind();
    if (process.status() != 0) {
        const QString said = QString::fromUtf8(errors.readLine(200)).trimmed();
        throw Error(
            Text::tr("Graphviz's dot failed: %1").arg(said.isEmpty() ? Text::tr("it gave no reason") : said));
    }
    return output.read(std::min(output.size(), qint64(limits::headerBytes)));
}

} // namespace tensorscope
