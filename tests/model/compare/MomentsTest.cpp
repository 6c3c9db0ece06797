#include "model/compare/Moments.h"

#include "MadeRuns.h"
#include "model/compare/LargestSingularValue.h"
#include "support/Suite.h"

#include <Eigen/SVD>

namespace tensorscope::testing {
namespace {

bool isWithin(long double actual, long double expected, double tolerance)
{
    return std::abs(actual - expected) <= tolerance * std::abs(expected);
}

} // namespace

class MomentsTest : public QObject {
    Q_OBJECT

private slots:
    void theyEqualTheDefinitionAtAnySizeScaleAndOffset_data()
    {
        QTest::addColumn<int>("count");
        QTest::addColumn<float>("scale");
        QTest::addColumn<float>("offset");
        for (const int count : {7, 1024, 1500, 200'001}) {
            for (const float scale : {1e-30F, 1.0F, 1e30F}) {
                for (const float offset : {0.0F, 1000.0F})
                    QTest::addRow("%d × %g + %g", count, scale, offset) << count << scale << offset;
            }
        }
    }

    void theyEqualTheDefinitionAtAnySizeScaleAndOffset()
    {
        QFETCH(int, count);
        QFETCH(float, scale);
        QFETCH(float, offset);
        std::vector<float> values = normalValues(count, count);
        // Skewed, and drifting from block to block, so that every term of a merge counts.
        for (int index = 0; index < count; ++index)
            values[index] = (std::exp(values[index]) + 9.0F * float(index) / float(count) + offset) * scale;
        const Eigen::Array<long double, Eigen::Dynamic, 1> exact =
            Eigen::ArrayXf::Map(values.data(), count).cast<long double>();
        const auto squares = (exact - exact.mean()).square().eval();

        const Moments moments = momentsOf(vectorOf(values));
        QVERIFY(isWithin(moments.squares(), exact.square().sum(), 1e-6));
        QVERIFY(isWithin(moments.kurtosis().value_or(0),
                         squares.square().mean() / squares.mean() / squares.mean(), 1e-5));
        QCOMPARE(double(moments.maxAbs), double(exact.abs().maxCoeff()));
    }

    void nansAndZerosAreCountedAndAConstantHasNoKurtosis()
    {
        std::vector<float> values(5000, 0.1F);
        QVERIFY(!momentsOf(vectorOf(values)).kurtosis());
        values[3] = 0;
        values[4999] = -0.0F;
        QCOMPARE(momentsOf(vectorOf(values)).zeros, 2);
        values[2000] = std::nanf("");
        values[2001] = -HUGE_VALF;
        const Moments moments = momentsOf(vectorOf(values));
        QCOMPARE(moments.finite, 4998);
        QCOMPARE(float(moments.maxAbs), 0.1F);
    }

    void theLargestSingularValueIsThatOfAFullDecomposition()
    {
        unsigned seed = 0;
        for (const auto& [rows, columns] :
             {std::pair(1, 9), {9, 1}, {2, 2}, {5, 300}, {600, 40}, {150, 150}}) {
            const std::vector<float> random = normalValues(std::size_t(rows) * columns, ++seed);
            const Eigen::MatrixXd noise = Eigen::MatrixXf::Map(random.data(), columns, rows).cast<double>();
            const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(columns, rows);
            for (const Eigen::MatrixXd& matrix : std::vector<Eigen::MatrixXd>{
                     noise, noise * 1e200, identity, identity + noise * 1e-3, noise.col(0) * noise.row(0)}) {
                const Tensor tensor =
                    memoryTensor({rows, columns}, std::vector(matrix.data(), matrix.data() + matrix.size()));
                QVERIFY(isWithin(largestSingularValue(tensor, matrix.cwiseAbs().maxCoeff()),
                                 Eigen::JacobiSVD<Eigen::MatrixXd>(matrix).singularValues()[0], 1e-5));
            }
        }
    }
};

TENSORSCOPE_SUITE(MomentsTest);

} // namespace tensorscope::testing

#include "MomentsTest.moc"
