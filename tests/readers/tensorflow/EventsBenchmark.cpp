// Reads generated event files of several shapes, and prints how long each point took.
#include "model/core/Parallel.h"
#include "readers/formats/tensorflow/events/EventTail.h"
#include "support/EventWriter.h"
#include "support/Fixtures.h"

#include <QElapsedTimer>

#include <cstdio>

namespace tensorscope::testing {
namespace {

struct LogShape {
    const char* name;
    int tags;
    int steps;
    QByteArray (*record)(const QByteArray& tag, std::int64_t step, float value);
};

QByteArray plainScalar(const QByteArray& tag, std::int64_t step, float value)
{
    return events::scalar(tag, step, value);
}

/// A few steps are written again and again, as making the records is far slower than reading them.
QString writeLog(const Scratch& scratch, const LogShape& shape)
{
    const int distinctSteps = std::max(1, std::min(shape.steps, 200'000 / shape.tags));
    QByteArray stretch;
    for (int step = 0; step < distinctSteps; ++step) {
        for (int tag = 0; tag < shape.tags; ++tag)
            stretch +=
                shape.record("train/metric_" + QByteArray::number(tag), step, 1 / float(step + tag + 1));
    }
    QString path = scratch.write("events", events::fileHeader());
    for (int step = 0; step < shape.steps; step += distinctSteps)
        scratch.append("events", stretch);
    return path;
}

void timeReading(const QString& path, const char* name, const char* way, const tf::EventReading& reading)
{
    double best = std::numeric_limits<double>::infinity();
    std::size_t points = 0;
    for (int round = 0; round < 3; ++round) {
        QElapsedTimer timer;
        timer.start();
        tf::EventTail tail(Location(path), reading);
        while (tail.readMore(32 << 20, {})) { }
        points = 0;
        for (const auto& [tag, series] : tail.contents().scalars)
            points += series.size();
        best = std::min(best, double(timer.nsecsElapsed()));
    }
    std::printf("%-24s %-10s %9zu points %7.3f s %6.1f ns a point\n", name, way, points, best / 1e9,
                best / double(points));
}

void runEventsBenchmark()
{
    for (const LogShape& shape : {LogShape{"PyTorch, 10 tags", 10, 1'000'000, plainScalar},
                                  LogShape{"TensorFlow 2, 10 tags", 10, 1'000'000, events::tensorScalar},
                                  LogShape{"PyTorch, 20,000 tags", 20'000, 500, plainScalar}}) {
        const Scratch scratch;
        const QString path = writeLog(scratch, shape);
        timeReading(path, shape.name, "one core", {});
        timeReading(path, shape.name, "all cores", {.slicesAtOnce = coreCount()});
    }
}

} // namespace
} // namespace tensorscope::testing

int main()
{
    tensorscope::testing::runEventsBenchmark();
}
