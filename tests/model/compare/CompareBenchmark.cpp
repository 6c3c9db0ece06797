// Prints how fast two checkpoints are compared from the page cache, and how fast a curve is checked.

#include "model/compare/Measuring.h"
#include "model/health/CurveScan.h"
#include "model/run/SeriesBuilder.h"
#include "model/tensor/Sources.h"
#include "readers/containers/io/Location.h"

#include <QElapsedTimer>
#include <QTemporaryFile>

#include <cstdio>
#include <random>

namespace tensorscope {
namespace {

constexpr std::int64_t benchmarkTensorBytes = std::int64_t(32) << 20;
constexpr int benchmarkTensors = 16;

template <class Work>
double bestSeconds(Work work)
{
    double best = std::numeric_limits<double>::infinity();
    for (int round = 0; round < 5; ++round) {
        QElapsedTimer timer;
        timer.start();
        work();
        best = std::min(best, double(timer.nsecsElapsed()) / 1e9);
    }
    return best;
}

/// Its bytes are ordinary numbers whether they are read as bfloat16, float16 or float32.
void writeWeights(QTemporaryFile& file, unsigned seed)
{
    std::mt19937 random(seed);
    std::vector<std::uint16_t> halves(benchmarkTensorBytes / 2);
    std::ranges::generate(halves, [&] { return 0x3c00 | (random() & 0x81ff); });
    file.open();
    for (int tensor = 0; tensor < benchmarkTensors; ++tensor)
        file.write(reinterpret_cast<const char*>(halves.data()), benchmarkTensorBytes);
    file.flush();
}

void timeComparison(const ByteRange& a, const ByteRange& b, DType dtype, const Tolerance& tolerance)
{
    std::vector<TensorPair> pairs;
    const Shape shape{benchmarkTensorBytes / elementSize(dtype)};
    for (std::int64_t offset = 0; offset < a.size(); offset += benchmarkTensorBytes)
        pairs.push_back(
            {denseTensor(dtype, shape, a.from(offset)), denseTensor(dtype, shape, b.from(offset))});
    const double seconds =
        bestSeconds([&] { measureAll(pairs, tolerance, {}, [](std::size_t, const Result<Difference>&) {}); });
    std::printf("diff, %s%s: %.1f GB/s\n", qPrintable(dtypeName(dtype)),
                tolerance.isExact() ? "" : " with a tolerance", double(a.size() + b.size()) / seconds / 1e9);
}

void timeCurveScan()
{
    std::mt19937 random(1);
    std::lognormal_distribution<float> noise(0, 0.5);
    SeriesBuilder builder;
    constexpr Step points = 10'000'000;
    for (Step step = 0; step < points; ++step)
        builder.append(step, 0, noise(random));

    const double whole = bestSeconds([&] { CurveScan("loss").update(builder.series()); });
    CurveScan scan("loss");
    const std::size_t spikes = scan.update(builder.series()).spikes.count();
    const double grown = bestSeconds([&] {
        builder.append(points, 0, noise(random));
        scan.update(builder.series());
    });
    std::printf("health, 10M points of noise: %.0f ms, %zu spikes; after one more point: %.2f ms\n",
                whole * 1e3, spikes, grown * 1e3);
}

} // namespace
} // namespace tensorscope

int main()
{
    using namespace tensorscope;
    QTemporaryFile a;
    QTemporaryFile b;
    writeWeights(a, 1);
    writeWeights(b, 2);
    for (const DType dtype : {DType::BFloat16, DType::Float16, DType::Float32})
        timeComparison(Location(a.fileName()).bytes(), Location(b.fileName()).bytes(), dtype, {});
    timeComparison(Location(a.fileName()).bytes(), Location(b.fileName()).bytes(), DType::BFloat16,
                   {.relative = 0.01});
    timeCurveScan();
}
