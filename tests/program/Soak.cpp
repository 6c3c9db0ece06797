// Follows two live runs while a monkey works the window, and prints the memory in use each minute.
#include "app/files/WorkspaceFile.h"
#include "support/Monkey.h"
#include "support/Trainer.h"

#include <QDir>
#include <QElapsedTimer>
#include <QFile>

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

/// Left alone, the monkey would seldom reach a graph, a projection or a ray. The manual's pictures show each.
void showNextPicture(Driver& driver, const QString& liveFolder, int turn)
{
    const QFileInfoList pictures = QDir(fixture("../../docs/images")).entryInfoList({"*.tscope"});
    Workspace shown = readWorkspace(pictures[turn % pictures.size()].filePath());
    shown.openSource(liveFolder);
    driver.bench.session.edit([&](Workspace& workspace) { workspace = shown; });
}

void soak(int minutes, unsigned seed)
{
    const Scratch folder;
    const Trainer trainer(folder);
    Driver driver({folder.path()});
    Monkey monkey(driver, folder.path(), seed);
    int actions = 0;
    for (int minute = 1; minute <= minutes; ++minute) {
        // What the monkey has on show moves the memory by hundreds of megabytes. A leak lifts the lowest.
        qint64 lowest = residentMegabytes();
        qint64 highest = lowest;
        for (const QDeadlineTimer end(std::chrono::minutes(1)); !end.hasExpired(); ++actions) {
            if (constexpr int actionsOnEach = 150; actions % actionsOnEach == actionsOnEach - 1) {
                monkey.tidyUp();
                showNextPicture(driver, folder.path(), actions / actionsOnEach);
            }
            monkey.act();
            QTest::qWait(30);
            const qint64 resident = residentMegabytes();
            lowest = std::min(lowest, resident);
            highest = std::max(highest, resident);
        }
        std::printf("minute %2d: %5d actions, %4lld to %4lld MB resident, %4lld widgets\n", minute, actions,
                    lowest, highest, QApplication::allWidgets().size());
        std::fflush(stdout);
    }
    monkey.tidyUp();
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
