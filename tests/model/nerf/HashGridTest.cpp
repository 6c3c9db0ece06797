#include "model/nerf/dense/SmallMlp.h"
#include "model/nerf/dense/UnitKernels.h"
#include "model/nerf/hashgrid/GridKernel.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QScopeGuard>

#include <hwy/targets.h>

#include <random>

namespace tensorscope::testing {

using namespace nerf;

class HashGridTest : public QObject {
    Q_OBJECT

    std::mt19937 m_random{5};

    Units randomUnits(Eigen::Index rows, Eigen::Index columns, float low = -1)
    {
        std::uniform_real_distribution<float> uniform(low, 1);
        return Units::NullaryExpr(rows, columns, [&] { return uniform(m_random); });
    }

    static GridShape usualUpTo(double finest)
    {
        GridShape shape;
        shape.endAt(finest);
        return shape;
    }

    static void onEachInstructionSet(const std::function<void()>& check)
    {
        const auto restore = qScopeGuard([] { hwy::SetSupportedTargetsForTest(0); });
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            check();
        }
    }

    /// The plain way. `rows` are the level's own.
    static float blendedPlainly(const GridLevel& level, const Units& rows, const Eigen::Array3f& point,
                                int feature)
    {
        const Eigen::Array3d place = point.cast<double>() * level.scale + level.shift;
        double sum = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const Eigen::Array3d vertex =
                place.floor() + Eigen::Array3i(corner & 1, corner >> 1 & 1, corner >> 2).cast<double>();
            const auto at = vertex.cast<std::uint32_t>().eval();
            const std::uint32_t row = level.side > 0 ? at[0] + level.side * (at[1] + level.side * at[2])
                                                     : at[0] ^ at[1] * 2654435761U ^ at[2] * 805459861U;
            sum += (1 - (vertex - place).abs()).prod() * rows(row % level.rows, feature);
        }
        return float(sum);
    }

private slots:
    void fullSizeGridsHaveTheCountsThatUsersReport()
    {
        QCOMPARE(2 * rowCount(fusedLevels(usualUpTo(2048), 0)), 12'196'240);
        QCOMPARE(2 * rowCount(fusedLevels(usualUpTo(8192), 0)), 13'074'912);
        QCOMPARE(wholeLevels(usualUpTo(2048)).back().scale, 2047.0F);
    }

    void aScaleOnTheEdgeTakesTheSideThatFitsTheCount()
    {
        const GridShape shape{.levels = 2, .features = 1};
        for (const std::int64_t side : {32, 33}) {
            const std::int64_t values = 4096 + (side * side * side + 7) / 8 * 8;
            QCOMPARE(fusedLevels(shape, values).back().side, side);
        }
    }

    void offsetsThatFitNoLevelAreRefused()
    {
        const GridShape shape{.levels = 2};
        QCOMPARE(offsetLevels(shape, {0, 4920, 4920 + 8192}).back().side, 0U);
        VERIFY_CONTAINS(errorOf([&] {
                            offsetLevels(shape, {0, 4920, 9000});
                        }),
                        "level 1 of the grid has 4080 rows");
        VERIFY_CONTAINS(errorOf([&] { offsetLevels(shape, {0, 0, 8192}); }), "level 0");
    }

    void theGridKernelBlendsDenseAndHashedLevels()
    {
        for (const int features : {1, 2, 4, 8}) {
            const GridLevels levels =
                fusedLevels({.levels = 4, .log2Rows = 10, .base = 4, .growth = 1.9F}, 0);
            QVERIFY(levels.front().side > 0 && levels.back().side == 0);
            const Units table = randomUnits(rowCount(levels), features);
            Units points = randomUnits(3, GridLookup::mostColumns, 0);
            points.col(0).setZero();
            points.col(1).setOnes();

            Units expected(4 * features, points.cols());
            Eigen::Index firstRow = 0;
            for (int index = 0; index < 4; firstRow += levels[index++].rows) {
                const Units rows = table.middleRows(firstRow, levels[index].rows);
                for (int feature = 0; feature < features; ++feature) {
                    for (int column = 0; column < points.cols(); ++column)
                        expected(index * features + feature, column) =
                            blendedPlainly(levels[index], rows, points.col(column), feature);
                }
            }
            onEachInstructionSet([&] {
                Units found(expected.rows(), expected.cols());
                lookUpGrid(
                    {levels, features, table.data(), points.data(), GridLookup::mostColumns, found.data()});
                QVERIFY((found - expected).cwiseAbs().maxCoeff() < 2e-5);
            });
        }
    }

    void theDenseKernelsAgreeWithEigen()
    {
        const LayerWeights hidden{"hidden", randomUnits(13, 7), randomUnits(13, 1)};
        const LayerWeights last{"last", randomUnits(3, 13), randomUnits(3, 1)};
        const Units in = randomUnits(7, columnMultiple);
        const Units between = (hidden.matrix.lazyProduct(in).colwise() + hidden.bias).cwiseMax(0);
        const Units expected = last.matrix.lazyProduct(between).colwise() + last.bias;
        const Units rounded = ((in.cast<double>().array() * 100).exp().log1p() / 100).cast<float>();
        onEachInstructionSet([&] {
            QVERIFY((SmallMlp({hidden, last}).apply(in) - expected).cwiseAbs().maxCoeff() < 1e-5);
            Units values = in;
            values(0, 0) = NAN;
            applySoftplus(values.data(), values.size(), 100);
            QVERIFY(std::isnan(values(0, 0)));
            QVERIFY((values - rounded).bottomRows(6).cwiseAbs().maxCoeff() < 2e-7);
        });
    }
};

TENSORSCOPE_SUITE(HashGridTest);

} // namespace tensorscope::testing

#include "HashGridTest.moc"
