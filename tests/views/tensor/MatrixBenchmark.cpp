// Times spectra and projections from a file, and the Tensor page's panning. Arguments pick some of the cases.
#include "model/projection/Projection.h"
#include "model/spectrum/Spectrum.h"
#include "model/tensor/Sources.h"
#include "readers/folders/SourceReader.h"
#include "views/export/DataWriters.h"
#include "views/pages/tensor/TensorPage.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QFile>
#include <QTemporaryDir>

#include <ctime>
#include <random>

using namespace tensorscope;

namespace {

void report(const char* label, int rounds, const std::function<void(int)>& work)
{
    std::vector<double> milliseconds;
    const std::clock_t start = std::clock();
    for (int round = 0; round < rounds; ++round) {
        QElapsedTimer timer;
        timer.start();
        work(round);
        milliseconds.push_back(double(timer.nsecsElapsed()) / 1e6);
    }
    std::ranges::sort(milliseconds);
    std::printf("%-44s median %8.1f ms, slowest %8.1f ms, processor %8.1f ms\n", label,
                milliseconds[rounds / 2], milliseconds.back(),
                1e3 * double(std::clock() - start) / CLOCKS_PER_SEC / rounds);
}

/// Gaussian noise, whose flat spectrum is the slowest to resolve, around the middles of so many clusters.
TensorStep madeMatrix(const QString& path, std::int64_t rows, std::int64_t columns, std::int64_t clusters)
{
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    std::vector<float> middles(clusters * columns);
    std::ranges::generate(middles, [&] { return normal(random) / 3; });
    std::vector<float> values(rows * columns);
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = normal(random) + (clusters > 0 ? middles[index % middles.size()] : 0);
    QFile file(path);
    if (file.open(QIODevice::WriteOnly))
        writeNpy(file, memoryTensor({rows, columns}, std::move(values)));
    file.close();
    const Snapshot snapshot{{SourceReader(sourceSpecFor(path)).refresh({})}};
    return TensorStep::of(snapshot, *selectedPart(snapshot, {}), {});
}

void timePanning(const TensorStep& tensor)
{
    Activity activity;
    Store store;
    Session session;
    ViewContext context{store, session, activity};
    store.put(tensor.snapshot.sources.front());
    session.editSpec<TensorSpec>([](TensorSpec& spec) { spec.view = TensorView::Projection; });
    TensorPage page(context);
    const auto settle = [&] {
        const auto isBusy = [&] { return activity.isBusy() || page.hasRefreshPending(); };
        for (int quietPasses = 0; quietPasses < 3; quietPasses = isBusy() ? 0 : quietPasses + 1)
            QApplication::processEvents(isBusy() ? QEventLoop::WaitForMoreEvents : QEventLoop::AllEvents);
    };
    page.resize(1400, 1000);
    page.show();
    settle();
    report("a frame of panning 50,000 points", 120, [&](int frame) {
        session.editSpec<ProjectionSpec>([&](ProjectionSpec& spec) {
            spec.choices.x = {frame / 50.0 - 14, frame / 50.0 + 12};
        });
        settle();
    });
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    applyTheme(Theme::light());
    const auto isWanted = [](const char* name) {
        return QApplication::arguments().size() == 1 || QApplication::arguments().contains(name);
    };
    const QTemporaryDir folder;
    if (isWanted("spectrum")) {
        const Tensor square = madeMatrix(folder.filePath("square.npy"), 4096, 4096, 0).load({})->tensor;
        report("the top 64 singular values of 4096 x 4096", 3, [&](int) { spectrumOf({square}, 64); });
        const Tensor corner = regionOf(square, {{0, 1024}, {0, 1024}});
        report("all of 1024 x 1024", 3, [&](int) { spectrumOf({corner}, {}); });
    }
    if (isWanted("pca")) {
        const TensorStep noise = madeMatrix(folder.filePath("noise.npy"), 50'000, 768, 0);
        report("PCA of 50,000 x 768", 3, [&](int) { projectionOf({noise}, {}); });
    }
    if (isWanted("umap") || isWanted("pan")) {
        const TensorStep clusters = madeMatrix(folder.filePath("clusters.npy"), 50'000, 768, 20);
        if (isWanted("umap"))
            report("UMAP of 50,000 x 768", 1, [&](int) {
                projectionOf({clusters, {ProjectionMethod::Kind::Umap}}, {});
            });
        if (isWanted("pan"))
            timePanning(clusters);
    }
}
