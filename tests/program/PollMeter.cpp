// Prints the seconds that one look at an open source takes, when nothing in it has changed.
#include "model/core/JobScope.h"
#include "readers/containers/remote/Access.h"
#include "readers/folders/SourceReader.h"

#include <QElapsedTimer>

#include <thread>

int main(int argc, char** argv)
{
    using namespace tensorscope;
    const QCoreApplication application(argc, argv);
    SourceReader reader(sourceSpecFor(remote::admit(QCoreApplication::arguments().value(1))));
    const SourcePointer first = reader.readOnce({});
    // Sooner than this, quiet files would be left out.
    std::this_thread::sleep_for(std::chrono::seconds(1));
    const JobScope job;
    QElapsedTimer timer;
    timer.start();
    const bool isUnchanged = reader.refresh({}) == first;
    std::printf("%.3f\n", double(timer.nsecsElapsed()) / 1e9);
    return isUnchanged ? 0 : 1;
}
