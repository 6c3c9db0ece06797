// Follows two live runs while a monkey works the window, and prints the memory in use each minute.
#include "app/files/WorkspaceFile.h"
#include "app/window/Documents.h"
#include "support/LateResults.h"
#include "support/Monkey.h"
#include "support/Trainer.h"

#include <QDir>
#include <QElapsedTimer>
#include <QFile>

#ifdef TENSORSCOPE_SANITIZED
#include <sanitizer/allocator_interface.h>
#else
#include <jemalloc/jemalloc.h>
#endif
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace tensorscope::testing {
namespace {

qint64 residentMegabytes()
{
    const qint64 pages = contentsOf("/proc/self/statm").split(' ').value(1).toLongLong();
    return pages * ::sysconf(_SC_PAGESIZE) >> 20;
}

/// What has been allocated and not freed. Unlike resident memory, it leaves out the libraries' code, which is
/// paged in as features are first used, and what the allocator keeps in reserve.
double heapMegabytes()
{
#ifdef TENSORSCOPE_SANITIZED
    const std::size_t bytes = __sanitizer_get_current_allocated_bytes();
#else
    std::uint64_t epoch = 1;
    ::mallctl("epoch", nullptr, nullptr, &epoch, sizeof epoch);
    std::size_t bytes = 0;
    std::size_t size = sizeof bytes;
    ::mallctl("stats.allocated", &bytes, &size, nullptr, 0);
    // It does nothing unless MALLOC_CONF asks for profiles.
    ::mallctl("prof.dump", nullptr, nullptr, nullptr, 0);
#endif
    return double(bytes) / (1 << 20);
}

/// Left alone, the monkey would seldom reach a graph, a projection or a ray. The manual's pictures show each.
void showNextPicture(Driver& driver, const QString& liveFolder, int turn)
{
    const QFileInfoList pictures = QDir(fixture("../../docs/images")).entryInfoList({"*.tscope"});
    Workspace shown = readWorkspace(pictures[turn % pictures.size()].filePath());
    shown.openSource(liveFolder);
    driver.bench.session.edit([&](Workspace& workspace) { workspace = shown; });
}

/// The demo's results come too soon for a click to get in before them.
void actWhileResultsAreLate(Monkey& monkey, int actions)
{
    LateResults results;
    for (int action = 0; action < actions; ++action) {
        if (action % 12 == 2)
            results.letThrough((results.waiting() + 1) / 2);
        monkey.act();
        QTest::qWait(10);
    }
}

void soak(int minutes, unsigned seed)
{
    const Scratch folder;
    const Trainer trainer(folder);
    Driver driver({folder.path()});
    Monkey monkey(driver, folder.path(), seed);
    int actions = 0;
    for (int minute = 1; minute <= minutes; ++minute) {
        qint64 highest = 0;
        for (const QDeadlineTimer end(std::chrono::minutes(1)); !end.hasExpired(); ++actions) {
            if (constexpr int actionsOnEach = 150; actions % actionsOnEach == actionsOnEach - 1) {
                monkey.tidyUp();
                showNextPicture(driver, folder.path(), actions / actionsOnEach);
                actWhileResultsAreLate(monkey, actionsOnEach / 2);
            }
            monkey.act();
            QTest::qWait(30);
            highest = std::max(highest, residentMegabytes());
        }
        // What is on show moves the memory by hundreds of megabytes. A leak shows in what stays without it.
        monkey.tidyUp();
        driver.bench.session.reset({});
        driver.settle();
        QTest::qWait(1000);
        std::printf(
            "minute %2d: %5d actions, at most %4lld MB resident; with all closed, %5.1f MB of heap and "
            "%4lld widgets\n",
            minute, actions, highest, heapMegabytes(), QApplication::allWidgets().size());
        std::fflush(stdout);
    }
}

} // namespace
} // namespace tensorscope::testing

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    const QStringList words = QApplication::arguments();
    tensorscope::applyNamedTheme("light");
    tensorscope::testing::soak(words.value(1, "10").toInt(), words.value(2, "1").toUInt());
}
