#include "app/commands/RetryOnChange.h"

#include "readers/containers/remote/Remotes.h"

namespace tensorscope {
namespace {

constexpr int mostReadings = 5;

void waitUntilQuiet(const QString& path)
{
    constexpr std::chrono::milliseconds pause(300);
    constexpr int mostPauses = 200;
    const auto look = [file = locationOf(path)] {
        file.lookAgain();
        return file.fileStamp();
    };
    std::optional<FileStamp> stamp = look();
    for (int pauses = 0; pauses < mostPauses; ++pauses) {
        std::this_thread::sleep_for(pause);
        if (const auto before = std::exchange(stamp, look()); before == stamp)
            return;
    }
}

} // namespace

ExitCode retryOnChange(Console& console, const std::function<ExitCode()>& work)
{
    for (int reading = 1;; ++reading) {
        try {
            return work();
        } catch (const Error& error) {
            if (error.kind() != Error::Kind::Changed)
                throw;
            if (reading == mostReadings)
                throw Error(Text::tr("the file keeps changing; try again with a copy of it"), error.path());
            console.warn(Text::tr("%1; starting again").arg(error.message()));
            waitUntilQuiet(error.path());
        }
    }
}

} // namespace tensorscope
