#include "model/projection/Alignment.h"
#include "model/projection/Pca.h"
#include "model/projection/Umap.h"
#include "model/spectrum/Spectrum.h"
#include "model/tensor/Sources.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <numeric>
#include <random>

namespace tensorscope::testing {

class MatrixTest : public QObject {
    Q_OBJECT

    std::mt19937 m_random{7};

    std::vector<double> normal(std::int64_t count)
    {
        std::vector<double> values(count);
        std::ranges::generate(values, [this] { return std::normal_distribution()(m_random); });
        return values;
    }

    /// The diagonal, mirrored in a few planes on either side, which leaves its singular values as they are.
    Tensor withSingularValues(const std::vector<double>& wanted, std::int64_t rows, std::int64_t columns)
    {
        std::vector<double> values(rows * columns);
        for (std::int64_t index = 0; index < std::ssize(wanted); ++index)
            values[index * columns + index] = wanted[index];
        const auto mirror = [&](std::int64_t lines, std::int64_t lineStride, std::int64_t length,
                                std::int64_t stride) {
            const std::vector<double> plane = normal(length);
            const double square = std::inner_product(plane.begin(), plane.end(), plane.begin(), 0.0);
            for (std::int64_t line = 0; line < lines; ++line) {
                double along = 0;
                for (std::int64_t index = 0; index < length; ++index)
                    along += values[line * lineStride + index * stride] * plane[index];
                for (std::int64_t index = 0; index < length; ++index)
                    values[line * lineStride + index * stride] -= 2 * along / square * plane[index];
            }
        };
        for (int round = 0; round < 3; ++round) {
            mirror(rows, columns, columns, 1);
            mirror(columns, 1, rows, columns);
        }
        return memoryTensor({rows, columns}, std::move(values));
    }

private slots:
    void singularValuesAreRightDownToTheSmallest_data()
    {
        QTest::addColumn<std::vector<double>>("wanted");
        const auto add = [](const char* name, double (*valueAt)(int)) {
            std::vector<double> values(200);
            for (int index = 0; index < 200; ++index)
                values[index] = valueAt(index);
            QTest::newRow(name) << values;
        };
        add("flat", [](int index) { return 1 - index / 1e3; });
        add("graded", [](int index) { return std::pow(0.4, index); });
        add("low rank over noise",
            [](int index) { return index < 8 ? 9.0 - index : 1e-10 * (2 - index / 200.0); });
        add("low rank", [](int index) { return index < 3 ? 3.0 - index : 0; });
        add("orthogonal", [](int) { return 1.0; });
        add("two values", [](int index) { return index < 20 ? 5.0 : 1; });
        add("in pairs", [](int index) { return std::pow(0.97, index - index % 2); });
        add("one value six times", [](int index) { return index < 6 ? 1.2 : std::pow(0.9, index - 6); });
        add("zeros", [](int) { return 0.0; });
        add("huge", [](int index) { return 1e250 / (1 + index); });
        add("tiny", [](int index) { return 1e-250 / (1 + index); });
    }

    void singularValuesAreRightDownToTheSmallest()
    {
        QFETCH(std::vector<double>, wanted);
        for (const Shape& shape : {Shape{200, 200}, Shape{203, 200}, Shape{200, 331}}) {
            const Tensor matrix = withSingularValues(wanted, shape[0], shape[1]);
            for (const std::int64_t top : {1, 5, 30, 200}) {
                const std::vector<double> found = spectrumOf({matrix}, top).values;
                QCOMPARE(std::ssize(found), top);
                for (std::int64_t index = 0; index < top; ++index) {
                    QVERIFY2(std::abs(found[index] - wanted[index])
                                 <= 1e-8 * wanted[index] + 1e-13 * wanted[0],
                             qPrintable(QString("value %1 of %2 is %3")
                                            .arg(index)
                                            .arg(top)
                                            .arg(found[index], 0, 'g', 15)));
                }
            }
        }
    }

    void theRankOfAChangeIsReadAboveTheRoundingOfItsBase()
    {
        const std::vector<double> base = normal(120 * 90);
        const std::vector<double> change =
            withSingularValues({1, 0.1, 0.01, 0.001}, 120, 90).readAll<double>();
        std::vector<float> tuned(base.size());
        std::ranges::transform(base, change, tuned.begin(), std::plus());
        const SpectrumInput input{memoryTensor({120, 90}, tuned),
                                  memoryTensor({120, 90}, std::vector<float>(base.begin(), base.end()))};
        const Spectrum spectrum = spectrumOf(input, 12);
        QCOMPARE(spectrum.rank(), 4);
        QVERIFY(spectrum.values[4] > 0 && !spectrum.mayHaveHigherRank());
        QVERIFY(spectrumOf(input, 3).mayHaveHigherRank());
    }

    void whatIsNoFiniteMatrixIsRefused()
    {
        const auto refusal = [](const Tensor& tensor) { return errorOf([&] { spectrumOf({tensor}, {}); }); };
        VERIFY_CONTAINS(refusal(memoryTensor<float>({2, 3}, {1, 2, 3, 4, NAN, 6})), "nan at [1, 1]");
        VERIFY_CONTAINS(refusal(memoryTensor<double>({2, 1}, {1, -HUGE_VAL})), "-inf at [1, 0]");
        VERIFY_CONTAINS(refusal(memoryTensor<float>({2}, {1, 2})), "[2] is no matrix");
        VERIFY_CONTAINS(refusal(memoryTensor<float>({0, 2}, {})), "is no matrix");
        VERIFY_CONTAINS(refusal(stringTensor({1, 1}, {"a"})), "not real numbers");
        const Error unread("unread");
        VERIFY_CONTAINS(refusal(unreadableTensor(DType::Float32, {20'000, 20'000}, unread)), "--top");
        VERIFY_CONTAINS(refusal(unreadableTensor(DType::Float32, {2'000'000, 1000}, unread)),
                        "past the limit");
    }

    void neighboursAreThoseOfAPlainSearch()
    {
        // Over two tiles, and in whole numbers, so that there are ties.
        constexpr int count = 6;
        RowMatrix<float> rows(700, 5);
        std::generate_n(rows.data(), rows.size(), [this] { return float(m_random() % 7) - 3; });
        const std::vector<Neighbour> found = nearestNeighbours(rows, count, {});
        for (int row = 0; row < rows.rows(); row += 23) {
            std::vector<Neighbour> all;
            for (int other = 0; other < rows.rows(); ++other) {
                if (other != row)
                    all.push_back({(rows.row(row) - rows.row(other)).norm(), other});
            }
            std::sort(all.begin(), all.end());
            QVERIFY(std::equal(all.begin(), all.begin() + count, &found[std::size_t(row) * count]));
        }
    }

    void rowsThatAreAllEqualOrFewStillGetPlaces()
    {
        for (const Shape& shape : {Shape{40, 4}, Shape{2, 1}, Shape{3, 50}}) {
            Matrix matrix = RowMatrix<float>(RowMatrix<float>::Constant(shape[0], shape[1], 3));
            centreRows(matrix);
            const Points principal = principalComponents(matrix, 3, {}).points;
            QVERIFY(principal.isZero(0));
            const NeighbourGraph graph(nearestNeighbours(std::get<0>(matrix), 1, {}), 1);
            QVERIFY(umapLayout(graph, principal, false, 2, 0, {}).allFinite());
        }
    }

    void aligningUndoesAMirroredTurn()
    {
        const std::vector<double> values = normal(60);
        Points targets = Eigen::Map<const Points>(values.data(), 20, 3);
        targets.col(2).setZero();
        Points turned = targets;
        turned.col(0) = 0.6 * targets.col(0) + 0.8 * targets.col(1);
        turned.col(1) = 0.8 * targets.col(0) - 0.6 * targets.col(1);
        QVERIFY(turnedTowards(turned, targets, 2).isApprox(targets, 1e-12));
    }

    void umapStopsWhenAsked()
    {
        const NeighbourGraph graph({{1, 1}, {1, 0}, {2, 1}}, 1);
        std::stop_source stop;
        int glimpses = 0;
        const auto glimpse = [&](const Points&) {
            ++glimpses;
            stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(
            Error, umapLayout(graph, Points::Zero(3, 3), false, 2, 0, Task(stop.get_token()), glimpse));
        QCOMPARE(glimpses, 1);
    }
};

TENSORSCOPE_SUITE(MatrixTest);

} // namespace tensorscope::testing

#include "MatrixTest.moc"
