// Times what the window asks of Gaussians that are already open: splat_meter FILE

#include "model/nerf/LoadedField.h"
#include "support/Reading.h"

#include <QElapsedTimer>

#include <cstdio>

using namespace tensorscope;
using namespace tensorscope::nerf;

namespace {

void measure(const char* what, int rounds, const std::function<void(int)>& work)
{
    std::vector<double> times;
    for (int round = 0; round < rounds; ++round) {
        QElapsedTimer timer;
        timer.start();
        work(round);
        times.push_back(double(timer.nsecsElapsed()) / 1e6);
    }
    std::ranges::sort(times);
    std::printf("  %-28s %7.0f ms (at most %.0f)\n", what, times[rounds / 2], times.back());
}

} // namespace

int main(int argc, char** argv)
try {
    if (argc != 2)
        throw Error("Usage: splat_meter FILE");
    const Snapshot snapshot{{testing::opened(QString::fromLocal8Bit(argv[1]))}};
    const RunEntry run = snapshot.runs().at(0);
    const TensorAddress address{run.address.source, run.address.run, run.run->parts.at(0).name};
    Cache cache;
    LoadedField loaded;
    measure("loading", 1, [&](int) { loaded = loadField(snapshot, address, {}, {}, cache); });

    const auto draw = [&](RenderSettings::Quality quality, int round) {
        const Vec3 eye(4 * std::cos(round), 4 * std::sin(round), 1.5);
        loaded.field->render(Pinhole::lookingAt(eye, Vec3::Zero(), loaded.up, 700, {800, 600}),
                             {.quality = quality});
    };
    measure("a frame of 800 x 600", 9, std::bind_front(draw, RenderSettings::Quality::Exact));
    measure("a rough frame", 9, std::bind_front(draw, RenderSettings::Quality::Rough));

    const auto slice = [&](int round) {
        const Plane plane = Plane::across(round % 3, 0.1 * round);
        loaded.field->sample(Grid::onPlane(plane, plane.windowOn(loaded.bounds), 400, 400));
    };
    measure("the first slice", 1, slice);
    measure("a slice of 400 x 400", 9, slice);
    measure("a volume of 128 a side", 3, [&](int) {
        loaded.field->sample(Grid::filling(loaded.bounds, {128, 128, 128}));
    });
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
