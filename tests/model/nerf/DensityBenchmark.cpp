// Times the density kernel on a trained network: density_benchmark [CHECKPOINT [RESOLUTION]]

#include "model/core/Parallel.h"
#include "model/nerf/DensityField.h"
#include "model/nerf/mlp/Mlp.h"
#include "readers/Registry.h"
#include "support/Fixtures.h"

#include <QElapsedTimer>

#include <cstdio>

using namespace tensorscope;
using namespace tensorscope::nerf;

namespace {

void measure(const char* what, const DensityField& field, const Grid& grid)
{
    double best = std::numeric_limits<double>::infinity();
    for (int round = 0; round < 3; ++round) {
        QElapsedTimer timer;
        timer.start();
        field.sample(grid);
        best = std::min(best, double(timer.nsecsElapsed()) / 1e9);
    }
    std::printf("%-16s %9.1f ms %12.0f points/s on each of %d cores\n", what, best * 1e3,
                double(grid.size()) / best / coreCount(), coreCount());
}

} // namespace

int main(int argc, char** argv)
try {
    const QString path =
        argc > 1 ? QString::fromLocal8Bit(argv[1]) : testing::demoPath("toys_fast/model_fine_002400.npy");
    const int points = argc > 2 ? std::max(2, QByteArray(argv[2]).toInt()) : 96;
    const MlpArchitecture architecture = recognise(scanFile(path)).back();
    const Conventions conventions{architecture.skipSide.value_or(SkipSide::PositionFirst)};
    const FieldPointer field =
        networkField(loadNetwork(architecture, conventions), int(architecture.trunk.size()));

    const Box box = Box::cube(-1.2, 1.2);
    const Plane level = Plane::across(2, 0.1);
    const Plane oblique{{1, 1, 1}, 0};
    measure("volume", *field, Grid::filling(box, {points, points, points}));
    measure("rough slice", *field, Grid::onPlane(level, level.windowOn(box), 64, 64));
    measure("sharp slice", *field, Grid::onPlane(level, level.windowOn(box), 400, 400));
    measure("oblique slice", *field, Grid::onPlane(oblique, oblique.windowOn(box), 400, 400));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
