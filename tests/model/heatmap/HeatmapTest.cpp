#include "model/heatmap/Extremum.h"
#include "model/heatmap/HeatmapSpec.h"
#include "model/tensor/Sources.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <numeric>
#include <random>

namespace tensorscope::testing {

class HeatmapTest : public QObject {
    Q_OBJECT

private slots:
    void previewsHoldOnlyTrueValuesAndFillIn()
    {
        constexpr std::int64_t side = 1024;
        std::vector<float> values(side * side);
        std::iota(values.begin(), values.end(), 0.0F);
        const Tensor tensor = memoryTensor({side, side}, values);
        const ArrangedTensor arranged(tensor, defaultArrangement(tensor.shape(), {}));
        std::vector<HeatmapPointer> previews;
        const auto keep = [&](HeatmapPointer preview) { previews.push_back(std::move(preview)); };
        const Heatmap whole(arranged, {}, {keep, std::chrono::milliseconds(0), 0});

        QVERIFY(!whole.shareRead());
        QCOMPARE(whole.statistics().count, side * side);
        QVERIFY(std::ranges::is_sorted(previews, {}, &Heatmap::shareRead));
        QCOMPARE(previews.front()->shareRead(), 0);
        QVERIFY(previews.back()->shareRead() > 0.5 && previews.back()->shareRead() < 1);
        const auto topRow = [](const Heatmap& of) {
            return of.bins(0, {0, side, 4}, {0, side, side}, {}).front().at(0, 0).high;
        };
        QCOMPARE(topRow(*previews.front()), side - 1);
        QCOMPARE(topRow(whole), 4 * side - 1);
    }

    void defaultsSuitTheTensor_data()
    {
        QTest::addColumn<QString>("shape");
        QTest::addColumn<QString>("hint");
        QTest::addColumn<QString>("axes");
        QTest::newRow("NHWC") << "1,12,12,8"
                              << ""
                              << "0,rows,cols,tiles";
        QTest::newRow("NCHW") << "4,16,7,7"
                              << ""
                              << "0,tiles,rows,cols";
        QTest::newRow("grey batch") << "32,28,28,1"
                                    << ""
                                    << "0,rows,cols,0";
        QTest::newRow("Keras kernel") << "3,3,8,16"
                                      << "weight"
                                      << "rows,cols,tiles,tiles";
        QTest::newRow("PyTorch first kernel") << "64,3,7,7"
                                              << "weight"
                                              << "tiles,rgb,rows,cols";
        QTest::newRow("large kernel") << "512,512,3,3"
                                      << "weight"
                                      << "tiles,0,rows,cols";
        QTest::newRow("1x1 kernel") << "1,1,32,64"
                                    << "weight"
                                    << "0,0,rows,cols";
        QTest::newRow("picture") << "96,64,3"
                                 << "picture"
                                 << "rows,cols,rgb";
        QTest::newRow("vector") << "1,10"
                                << ""
                                << "0,cols";
        QTest::newRow("scalar") << ""
                                << ""
                                << "";
    }

    void defaultsSuitTheTensor()
    {
        QFETCH(QString, shape);
        QFETCH(QString, hint);
        const Arrangement found =
            defaultArrangement(Spelling<Shape>::read(shape), {{}, hint == "weight", hint == "picture"});
        QTEST(Spelling<Arrangement>::write(found), "axes");
    }

    void everyCellIsTheElementAtItsIndex()
    {
        std::vector<float> values(2 * 3 * 4 * 5);
        std::iota(values.begin(), values.end(), 0.0F);
        const Tensor tensor = memoryTensor({2, 3, 4, 5}, values);
        for (const char* axes : {"1,rows,cols,tiles", "tiles,cols,tiles,rows", "cols,2,rows,4"}) {
            const Heatmap heatmap({tensor, Spelling<Arrangement>::read(axes)}, {});
            const ArrangedTensor& arranged = heatmap.arranged();
            const Mosaic mosaic(heatmap, TileOrder::Mean);
            const Shape size{arranged.tiles(), arranged.rows(), arranged.columns()};
            for (std::int64_t number = 0; number < elementCount(size); ++number) {
                const Shape place = unravel(number, size);
                const Cell cell{place[0], place[1], place[2]};
                const BinGrid grid = heatmap.bins(cell.tile, {0, size[1]}, {0, size[2]}, {}).front();
                QCOMPARE(grid.at(cell.row, cell.column).high,
                         tensor.textAt(arranged.indexOf(cell)).toDouble());
                QVERIFY(mosaic.cellAt(mosaic.cellRect(cell).center()) == cell);
            }
        }
    }

    void reductionsAreNumPys()
    {
        const Tensor tensor = memoryTensor<float>({2, 3}, {3, 0, std::nanf(""), 4, -2, 1});
        const auto reduced = [&](const char* axes) {
            return ArrangedTensor(tensor, Spelling<Arrangement>::read(axes)).asShown().readAll<double>();
        };
        QCOMPARE(reduced("mean,cols")[0], 3.5);
        QCOMPARE(reduced("norm,cols")[0], 5.0);
        QCOMPARE(reduced("max,cols")[1], 0.0);
        QVERIFY(std::isnan(reduced("max,cols")[2]));
        QCOMPARE(reduced("rows,mean")[1], 1.0);
    }

    void aReductionStopsWithinOneCell()
    {
        const ArrangedTensor arranged(memoryTensor<float>({3}, {1, 2, 6}), {{AxisRole::Mean}});
        std::stop_source stop;
        const Task task(stop.get_token());
        QCOMPARE(arranged.valueText({}, task), "3");

        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Error, arranged.valueText({}, task));
        QVERIFY_THROWS_EXCEPTION(Error, arranged.read<double>({}, {}, {}, task));
        QVERIFY_THROWS_EXCEPTION(Error, arranged.asShown(task).readAll<double>());
        QCOMPARE(arranged.valueText({}), "3");
    }

    void oneOutlierAndOneNanSurviveEveryZoom()
    {
        // Too large for the overview to keep each cell, and of sizes that leave a remainder.
        constexpr std::int64_t rows = 2051;
        constexpr std::int64_t columns = 4099;
        std::vector<float> values(rows * columns);
        values[2050 * columns + 4098] = -9;
        values[700 * columns + 13] = std::nanf("");
        const Tensor tensor = memoryTensor({rows, columns}, std::move(values));
        const Heatmap heatmap({tensor, defaultArrangement(tensor.shape())}, {});
        for (const std::int64_t cellsEach : {1, 2, 3, 7, 64, 5000}) {
            const auto shownAt = [&](std::int64_t row, std::int64_t column) {
                const BinGrid grid =
                    heatmap.bins(0, {row - 10, 11, cellsEach}, {column - 10, 11, cellsEach}, {}).front();
                return grid.at(grid.rows().binOf(row), grid.columns().binOf(column));
            };
            QCOMPARE(shownAt(2050, 4098).low, -9.0);
            QVERIFY(std::isnan(shownAt(700, 13).mostExtreme(0)));
        }
        QVERIFY(findExtremum(tensor, Extremum::FirstNonFinite, {}) == Shape({700, 13}));
        QVERIFY(findExtremum(tensor, Extremum::Minimum, {}) == Shape({2050, 4098}));
    }

    void percentilesSeePastAHugeOutlier()
    {
        std::vector<double> values(10'001);
        std::iota(values.begin(), values.end(), 0.0);
        values.back() = 1e30;
        const Heatmap heatmap({memoryTensor({10'001}, values), {{AxisRole::Columns}}}, {});
        const Interval range = heatmap.percentileRange(5, {});
        QVERIFY2(std::abs(range.low - 500) < 100 && std::abs(range.high - 9500) < 100,
                 qPrintable(Spelling<Interval>::write(range)));
    }

    void signedDataIsCentredAndScalesInvert()
    {
        QCOMPARE(scaleFor({-1, 4}, {}).range(), (Interval{-4, 4}));
        QCOMPARE(scaleFor({-1, 4}, {.colorMap = ColorMap::Magma}).range(), (Interval{-1, 4}));
        for (const ScaleKind kind : {ScaleKind::Linear, ScaleKind::Log, ScaleKind::SymmetricLog}) {
            const ValueScale scale({0.01, 100}, kind);
            QCOMPARE(scale.valueAt(scale.fractionOf(3)), 3.0);
        }
        QCOMPARE(ValueScale({0.01, 100}, ScaleKind::Log).fractionOf(1), 0.5);
    }
};

TENSORSCOPE_SUITE(HeatmapTest);

} // namespace tensorscope::testing

#include "HeatmapTest.moc"
