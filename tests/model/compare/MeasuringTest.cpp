#include "model/compare/Measuring.h"

#include "MadeRuns.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QFloat16>
#include <QScopeGuard>

#include <hwy/targets.h>

#include <complex>

namespace tensorscope::testing {
namespace {

constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();
constexpr float infinite = std::numeric_limits<float>::infinity();

template <class T>
Tensor tensorOfElements(DType dtype, const std::vector<T>& elements)
{
    const QByteArray bytes(reinterpret_cast<const char*>(elements.data()),
                           qsizetype(elements.size() * sizeof(T)));
    return denseTensor(dtype, {std::ssize(elements)}, ByteRange(bytes));
}

Tensor convertedTo(DType dtype, const std::vector<float>& values)
{
    if (dtype == DType::Float16)
        return tensorOfElements(dtype, std::vector<qfloat16>(values.begin(), values.end()));
    if (dtype == DType::Float64)
        return tensorOfElements(dtype, std::vector<double>(values.begin(), values.end()));
    if (dtype == DType::Float32)
        return vectorOf(values);
    std::vector<std::uint16_t> upperHalves(values.size());
    std::ranges::transform(values, upperHalves.begin(),
                           [](float value) { return std::bit_cast<std::uint32_t>(value) >> 16; });
    return tensorOfElements(DType::BFloat16, upperHalves);
}

bool isNear(std::optional<double> got, long double wanted, double share = 1e-6)
{
    return got && std::abs(*got - wanted) <= share * std::abs(wanted);
}

void checkAgainstPlainSums(const Tensor& tensorA, const Tensor& tensorB)
{
    const std::vector<double> a = tensorA.readAll<double>();
    const std::vector<double> b = tensorB.readAll<double>();
    long double aa = 0;
    long double bb = 0;
    long double ab = 0;
    long double dd = 0;
    std::int64_t changed = 0;
    std::size_t largest = 0;
    for (std::size_t index = 0; index < a.size(); ++index) {
        aa += a[index] * a[index];
        bb += b[index] * b[index];
        ab += a[index] * b[index];
        dd += (b[index] - a[index]) * (b[index] - a[index]);
        changed += a[index] != b[index];
        if (std::abs(b[index] - a[index]) > std::abs(b[largest] - a[largest]))
            largest = index;
    }

    const Difference difference = measure(tensorA, tensorB);
    QCOMPARE(difference.changed, changed);
    QCOMPARE(difference.largestAt, std::optional<std::int64_t>(largest));
    QCOMPARE(difference.maxAbs(), std::optional(std::abs(b[largest] - a[largest])));
    QVERIFY(isNear(difference.relativeL2(), std::sqrt(dd / aa)));
    QVERIFY(isNear(difference.cosine(), ab / std::sqrt(aa * bb)));
}

} // namespace

class MeasuringTest : public QObject {
    Q_OBJECT

private slots:
    void everyInstructionSetAndPairOfDtypesAgreesWithPlainSums()
    {
        const auto restore = qScopeGuard([] { hwy::SetSupportedTargetsForTest(0); });
        const std::vector<float> a = normalValues(1300, 1);
        std::vector<float> b = normalValues(1300, 2, 0.3F);
        std::ranges::transform(a, b, b.begin(), std::plus());
        std::vector<float> broken = b;
        broken[700] = infinite;

        const std::array dtypes{DType::BFloat16, DType::Float16, DType::Float32, DType::Float64};
        for (const auto target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            for (const DType typeA : dtypes) {
                for (const DType typeB : dtypes) {
                    checkAgainstPlainSums(convertedTo(typeA, a), convertedTo(typeB, b));
                    QCOMPARE(measure(convertedTo(typeA, a), convertedTo(typeB, broken)).newNonfinite, 1);
                }
            }
        }
    }

    void stripesOfALargeTensorAddUp()
    {
        constexpr std::int64_t size = 9'000'001;
        const Tensor a = stridedTensor(DType::UInt8, {size}, {0}, ByteRange(QByteArray(1, 2)));
        QByteArray bytes(size, 2);
        bytes[5] = 3;
        bytes[8'500'000] = 6;
        const Difference difference = measure(a, denseTensor(DType::UInt8, {size}, ByteRange(bytes)));
        QCOMPARE(difference.count, size);
        QCOMPARE(difference.changed, 2);
        QCOMPARE(difference.largestAt, std::optional<std::int64_t>(8'500'000));
        QVERIFY(isNear(difference.relativeL2(), std::sqrt(17.0 / (4 * size)), 1e-12));
    }

    void squaresBeyondTheDtypesRangeAreKept()
    {
        for (const float size : {1e-30F, 1e30F}) {
            const Difference floats =
                measure(vectorOf(std::vector(1024, size)), vectorOf(std::vector(1024, 3 * size)));
            QVERIFY(isNear(floats.relativeL2(), 2));
        }
        for (const double size : {1e-200, 1e200}) {
            const Difference doubles = measure(memoryTensor({1024}, std::vector(1024, size)),
                                               memoryTensor({1024}, std::vector(1024, -size)));
            QVERIFY(isNear(doubles.relativeL2(), 2));
            QVERIFY(isNear(doubles.cosine(), -1));
        }
    }

    void wideIntegersCompareExactly()
    {
        constexpr std::int64_t huge = std::int64_t(1) << 62;
        const Tensor a = memoryTensor({2}, std::vector{huge, huge});
        const Tensor b = memoryTensor({2}, std::vector{huge, huge + 1});
        QCOMPARE(measure(a, b).changed, 1);
        QCOMPARE(measure(a, b).maxAbs(), std::optional(1.0));
        QCOMPARE(differenceTensor(a, b).readAll<double>(), std::vector({0.0, 1.0}));
    }

    void nanEqualsNanAndStaysOutOfTheMeasures()
    {
        const Tensor a = vectorOf({notANumber, -infinite, 3, 4, 1});
        QCOMPARE(measure(a, a).changed, 0);

        const Difference difference = measure(a, vectorOf({notANumber, -infinite, 3, 5, notANumber}));
        QCOMPARE(difference.changed, 2);
        QCOMPARE(difference.newNonfinite, 1);
        QCOMPARE(difference.worstAt(), std::optional<std::int64_t>(4));
        QVERIFY(isNear(difference.relativeL2(), 0.2));
    }

    void aChangeFromZerosHasNoRelativeSize()
    {
        QCOMPARE(measure(vectorOf({0, 0}), vectorOf({0, 1})).relativeL2(), std::optional<double>());
        QCOMPARE(measure(vectorOf({0, 0}), vectorOf({0, 0})).relativeL2(), std::optional(0.0));
    }

    void theToleranceIsRelativeToA()
    {
        // Long enough for the vector kernel, and with a rest that is taken one by one.
        const Tensor a = vectorOf(std::vector(600, 4.0F));
        const Tensor b = vectorOf(std::vector(600, 5.0F));
        QCOMPARE(measure(a, b, {.relative = 0.25}).changed, 0);
        QCOMPARE(measure(a, b, {.relative = 0.2}).changed, 600);
        QCOMPARE(measure(a, b, {.relative = 0.125, .absolute = 0.5}).changed, 0);
    }

    void aComplexValueChangesWithItsPhase()
    {
        using Complex = std::complex<float>;
        const Tensor a = tensorOfElements(DType::Complex64, std::vector<Complex>{{1, 0}, {2, 0}});
        const Tensor b = tensorOfElements(DType::Complex64, std::vector<Complex>{{1, 0}, {0, 2}});
        QCOMPARE(measure(a, b).largestAt, std::optional<std::int64_t>(1));
        QCOMPARE(measure(a, vectorOf({1, 2})).changed, 0);
    }

    void stringsCompareExactly()
    {
        QCOMPARE(measure(stringTensor({2}, {"a", "b"}), stringTensor({2}, {"a", "B"})).changed, 1);
        QCOMPARE(measure(stringTensor({1}, {"1"}), vectorOf({1})).changed, 1);
    }

    void aBadChecksumSpoilsOnlyItsOwnPair()
    {
        const Tensor sound = vectorOf({1});
        const Tensor damaged = withChecksum(sound, [](const Task&) { throw Error("bad checksum"); });
        const std::vector<TensorPair> pairs{{sound, damaged}, {sound, sound}};
        std::map<std::size_t, bool> isMeasured;
        measureAll(pairs, {}, {}, [&](std::size_t index, const Result<Difference>& result) {
            isMeasured[index] = result.has_value();
        });
        QCOMPARE(isMeasured, (std::map<std::size_t, bool>{{0, false}, {1, true}}));
    }

    void aRewrittenFileSpoilsEverything()
    {
        const Error changed("rewritten", "b.pt", Error::Kind::Changed);
        const std::vector<TensorPair> pairs{{vectorOf({1}), unreadableTensor(DType::Float32, {1}, changed)}};
        const auto work = [&] { measureAll(pairs, {}, {}, [](std::size_t, const Result<Difference>&) {}); };
        QCOMPARE(errorOf(work), changed.message());
    }

    void theDifferenceTensorReadsAnyRegion()
    {
        const Tensor a = memoryTensor<float>({2, 3}, {1, 2, 3, 4, 5, 6});
        const Tensor b = memoryTensor<std::uint8_t>({2, 3}, {1, 0, 3, 4, 9, 6});
        QCOMPARE(differenceTensor(a, b).readValues<double>({{0, 2}, {1, 1}}), std::vector({-2.0, 4.0}));
        QCOMPARE(reshaped(differenceTensor(a, b), {6}).readValues<double>({{1, 2, 3}}),
                 std::vector({-2.0, 4.0}));
        VERIFY_CONTAINS(errorOf([&] { differenceTensor(a, vectorOf({1})); }), "[2, 3] against [1]");
    }
};

TENSORSCOPE_SUITE(MeasuringTest);

} // namespace tensorscope::testing

#include "MeasuringTest.moc"
