// Times the rough pictures of a drag around a field: rough_benchmark [PATH...]

#include "model/nerf/LoadedField.h"
#include "model/run/RunState.h"
#include "readers/folders/SourceReader.h"
#include "support/Fixtures.h"

#include <QElapsedTimer>

#include <cstdio>

using namespace tensorscope;
using namespace tensorscope::nerf;

namespace {

void measureDrag(const QString& path)
{
    SourceReader reader(sourceSpecFor(path, {}));
    const Snapshot snapshot{{reader.readOnce({})}};
    const RunEntry entry = checkpointRun(snapshot, {});
    Cache cache;
    const LoadedField loaded = loadField(
        snapshot, {entry.address.source, entry.address.run, entry.run->mainPart()->name}, {}, {}, cache);

    const Box& box = loaded.bounds;
    std::vector<double> times;
    for (int degrees = 0; degrees < 360; degrees += 3) {
        const Eigen::AngleAxisd turn(degrees * M_PI / 180, loaded.up);
        const Vec3 eye =
            box.centre() + (turn * loaded.up.unitOrthogonal() + loaded.up / 2) * box.extent().norm();
        const Pinhole camera = Pinhole::lookingAt(eye, box.centre(), loaded.up, 1000, {800, 600});
        RenderSettings settings = loaded.settingsAround(camera);
        settings.quality = RenderSettings::Quality::Rough;
        QElapsedTimer timer;
        timer.start();
        loaded.field->render(camera, settings);
        times.push_back(double(timer.nsecsElapsed()) / 1e6);
    }
    const double first = times.front();
    std::sort(times.begin() + 1, times.end());
    std::printf("%-24s first %5.1f ms; then median %5.1f ms, slowest %5.1f ms\n", qPrintable(entry.label),
                first, times[times.size() / 2], times.back());
}

} // namespace

int main(int argc, char** argv)
try {
    QStringList paths(argv + 1, argv + argc);
    if (paths.isEmpty()) {
        paths << testing::demoPath("toys_fast");
        for (const char* name : {"nerfacto-torch", "ngp-ingp", "tensorf-vm", "neus"})
            paths << testing::fixture(QString("cases/fields/") + name);
    }
    std::ranges::for_each(paths, measureDrag);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
