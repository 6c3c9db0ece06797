#include "Excesses.h"

#include <QElapsedTimer>
#include <QFileInfo>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

// How long the program takes to refuse each excess, and in how much memory, under a cap of 2 GB.
using namespace tensorscope::testing;

namespace {

rusage runCapped(const QByteArrayList& command, const QString& outputPath)
{
    std::vector<char*> arguments;
    for (const QByteArray& word : command)
        arguments.push_back(const_cast<char*>(word.constData()));
    arguments.push_back(nullptr);

    const pid_t child = ::fork();
    if (child == 0) {
        const rlimit cap{2'000'000'000, 2'000'000'000};
        ::setrlimit(RLIMIT_AS, &cap);
        const int output = ::creat(qPrintable(outputPath), 0600);
        ::dup2(output, STDOUT_FILENO);
        ::dup2(output, STDERR_FILENO);
        ::execv(arguments.front(), arguments.data());
        ::_exit(1);
    }
    rusage usage{};
    ::wait4(child, nullptr, 0, &usage);
    return usage;
}

double secondsOf(const timeval& time)
{
    return double(time.tv_sec) + double(time.tv_usec) / 1e6;
}

} // namespace

int main(int, char** argv)
{
    const QByteArray program = QFileInfo(argv[0]).path().toUtf8() + "/../tensorscope";
    std::printf("%-32s %7s %7s %7s\n", "file", "wall s", "CPU s", "MB");
    for (const Excess& excess : excesses()) {
        const Scratch scratch;
        const QByteArray path = excess.write(scratch).toUtf8();
        // Listing does not load a logged value, or strings.
        const bool needsValues = path.endsWith("-a.tfevents") || path.endsWith("pixels.tfevents")
                              || excess.fileName.startsWith("strings.");
        const QByteArrayList command =
            needsValues
                ? QByteArrayList{program, "dump", path, excess.fileName == u"strings.npy" ? "strings" : "w"}
                : QByteArrayList{program, "ls", "--stats", path};
        QElapsedTimer timer;
        timer.start();
        const rusage usage = runCapped(command, scratch.path("output"));
        const double seconds = double(timer.elapsed()) / 1000;
        const QByteArray output = contentsOf(scratch.path("output"));
        std::printf("%-32s %7.2f %7.2f %7ld %s\n", qPrintable(excess.fileName), seconds,
                    secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime), usage.ru_maxrss / 1024,
                    output.contains(excess.refusal.toUtf8())
                        ? ""
                        : ("not refused: " + output.right(200).simplified()).constData());
    }
}
