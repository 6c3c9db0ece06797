// Times the Tensor page's own path on an 8192 × 8192 matrix, and on a sparse file larger than memory.
#include "model/tensor/Sources.h"
#include "readers/containers/io/Location.h"
#include "views/heatmap/HeatmapFigure.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTemporaryFile>

#include <sys/resource.h>
#include <unistd.h>

#include <random>

namespace tensorscope {
namespace {

constexpr QSize benchmarkPane(1400, 1000);

double millisecondsFor(const std::function<void()>& work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return double(timer.nsecsElapsed()) / 1e6;
}

/// Gives the time that painting took: all that the GUI thread does for a frame.
double prepareAndPaint(FigurePainter& painter, const HeatmapScenePointer& scene,
                       const std::optional<QRectF>& zoom)
{
    static QImage screen(benchmarkPane, QImage::Format_RGB32);
    const auto frame = std::make_shared<HeatmapFrame>(
        prepareHeatmapFrame(*scene, HeatmapFigure(scene, benchmarkPane, zoom).geometry(), 1, {}));
    return millisecondsFor([&] {
        HeatmapFigure placed(scene, benchmarkPane, zoom);
        placed.setFrame(0, frame);
        painter.paint(screen, placed.figure(), placed.layout(), Theme::light());
    });
}

void measureMatrix(const QString& path, std::int64_t side, const std::vector<double>& zoomWidths)
{
    FigurePainter painter;
    HeatmapScenePointer scene;
    QElapsedTimer sinceStart;
    sinceStart.start();
    std::atomic<bool> hasPreview = false;
    const auto notePreview = [&](const std::shared_ptr<const Heatmap>& partial) {
        if (hasPreview.exchange(true))
            return;
        const HeatmapScenePointer early = makeHeatmapScene(partial, {}, "matrix", {}, {});
        prepareHeatmapFrame(*early, HeatmapFigure(early, benchmarkPane, {}).geometry(), 1, {});
        std::printf("%ld x %ld: a partial picture in %lld ms\n", side, side, sinceStart.elapsed());
    };
    const double first = millisecondsFor([&] {
        const Tensor tensor = denseTensor(DType::Float32, {side, side}, Location(path).bytes());
        const auto heatmap =
            std::make_shared<Heatmap>(ArrangedTensor(tensor, defaultArrangement(tensor.shape())), Task(),
                                      Heatmap::Preview{notePreview});
        scene = makeHeatmapScene(heatmap, {}, "matrix", {}, {});
        prepareAndPaint(painter, scene, std::nullopt);
    });
    std::printf("%ld x %ld: the whole picture in %.0f ms\n", side, side, first);

    constexpr int frames = 30;
    for (const double width : zoomWidths) {
        double painting = 0;
        const double all = millisecondsFor([&] {
            for (int frame = 0; frame < frames; ++frame)
                painting += prepareAndPaint(
                    painter, scene, QRectF(frame * width / 100, frame * width / 100, width, width * 0.7));
        });
        std::printf("  panning across %.0f columns: %.1f ms to paint, %.1f ms to prepare\n", width,
                    painting / frames, (all - painting) / frames);
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("  peak memory %ld MB\n", usage.ru_maxrss / 1024);
}

void runHeatmapBenchmark()
{
    constexpr std::int64_t side = 8192;
    QTemporaryFile dense;
    dense.open();
    std::mt19937 random(1);
    std::normal_distribution<float> noise;
    std::vector<float> row(side);
    for (std::int64_t index = 0; index < side; ++index) {
        std::ranges::generate(row, [&] { return noise(random); });
        dense.write(reinterpret_cast<const char*>(row.data()), side * 4);
    }
    dense.flush();
    measureMatrix(dense.fileName(), side, {30, 1000, 3000, 6000});

    const double memory = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGE_SIZE));
    const auto hugeSide = std::int64_t(std::sqrt(1.1 * memory / 4));
    QTemporaryFile sparse;
    sparse.open();
    sparse.resize(hugeSide * hugeSide * 4);
    measureMatrix(sparse.fileName(), hugeSide, {1000});
}

} // namespace
} // namespace tensorscope

int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    const auto outcome = tensorscope::attempt(tensorscope::runHeatmapBenchmark);
    if (!outcome)
        std::puts(outcome.error().what());
    return outcome ? 0 : 1;
}
