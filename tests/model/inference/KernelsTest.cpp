#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/Windows.h"
#include "model/tensor/Sources.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {

using namespace inference;

/// The tuned and streaming paths against plain loops and double precision.
class KernelsTest : public QObject {
    Q_OBJECT

private slots:
    void aStoredWeightIsMultipliedInParts()
    {
        const Array x = wholeNumbers({2, 3, 1500});
        const Array weight = wholeNumbers({1500, 1700});
        const std::vector<float> expected = plainProduct(x.withShape({6, 1500}), weight);

        const auto upright = std::make_shared<WatchedSource>(weight);
        QVERIFY(valuesOf(contract(x, upright->stored())) == expected);
        const auto turned = std::make_shared<WatchedSource>(transpose(weight, {1, 0}));
        QVERIFY(valuesOf(linear(x, turned->stored(), std::nullopt)) == expected);
        QVERIFY(valuesOf(matMul(x, transpose(turned->stored(), {1, 0}))) == expected);

        QCOMPARE(upright->total.load(), 1500 * 1700);
        QCOMPARE(turned->total.load(), 2 * 1500 * 1700);
        QVERIFY(std::max<std::int64_t>(upright->longest, turned->longest) <= streamedValues);
    }

    void aLookUpReadsOnlyItsRows()
    {
        const Array table = wholeNumbers({1000, 32});
        const auto source = std::make_shared<WatchedSource>(table);
        const Array ids = Array::ofIntegers({999, 0, 7});
        QVERIFY(valuesOf(take(source->stored(), ids, 0)) == valuesOf(take(table, ids, 0)));
        QCOMPARE(source->total.load(), 3 * 32);
    }

    void batchesOfProductsBroadcast()
    {
        const Array queries = wholeNumbers({2, 3, 40, 32});
        const Array keys = wholeNumbers({1, 3, 50, 32});
        const Array scores = matMulTransposed(queries, keys);
        QCOMPARE(scores.shape(), Shape({2, 3, 40, 50}));
        const Array lastQueries = slice(queries.withShape({6, 40, 32}), 0, 5, 1).withShape({40, 32});
        const Array lastKeys = transpose(slice(keys, 1, 2, 1).withShape({50, 32}), {1, 0});
        QVERIFY(valuesOf(slice(scores.withShape({6, 40, 50}), 0, 5, 1))
                == plainProduct(lastQueries, lastKeys));
    }

    void bothLayoutsConvolveAndPoolAlike()
    {
        for (int round = 0; round < 150; ++round) {
            const int axes = int(between(1, 3));
            const std::int64_t groups = round % 3 == 0 ? between(2, 3) : 1;
            const std::int64_t channels = between(1, 4) * (round % 4 == 0 ? 12 : 1);
            const std::int64_t filters = groups * (round % 2 == 0 ? between(1, 5) : between(60, 300));
            Shape shape{between(1, 2), channels * groups};
            Shape size;
            Window window{.padding = Padding::Explicit};
            for (int axis = 0; axis < axes; ++axis) {
                const bool isPointwise = round % 5 == 0;
                shape.push_back(between(5, axes == 3 ? 6 : 24));
                size.push_back(isPointwise ? 1 : between(1, 3));
                window.strides.push_back(isPointwise ? 1 : between(1, 3));
                window.dilations.push_back(between(1, 2));
                window.margins.push_back(isPointwise ? Margin() : Margin{between(0, 2), between(0, 2)});
            }
            Shape kernelShape{filters, channels};
            kernelShape.insert(kernelShape.end(), size.begin(), size.end());
            const Array x = wholeNumbers(shape);
            const Array kernel = wholeNumbers(kernelShape);
            const Array bias = wholeNumbers({filters});

            const Array last = moveAxis(x, 1, -1);
            const Array lastKernel = Array::stored(moveAxis(moveAxis(kernel, 1, -1), 0, -1).toTensor());
            const Array first = convolveChannelsFirst(x, Array::stored(kernel.toTensor()), bias, window);
            QVERIFY(valuesOf(moveAxis(first, 1, -1)) == valuesOf(convolve(last, lastKernel, window) + bias));

            const Array pooled = pool(Pooling::Max, last, size, window);
            window.isChannelsFirst = true;
            QVERIFY(valuesOf(moveAxis(pool(Pooling::Max, x, size, window), 1, -1)) == valuesOf(pooled));
        }
    }

    void anyTwoShapesBroadcastAsTheirCopiesDo()
    {
        for (int round = 0; round < 200; ++round) {
            const Shape full{between(1, 3), between(1, 4), between(1, 5), round % 10 == 0 ? 9000 : 3};
            const auto thinned = [&] {
                Shape shape(full.begin() + between(0, 2), full.end());
                std::ranges::replace_if(
                    shape, [&](std::int64_t) { return between(0, 2) == 0; }, 1);
                return wholeNumbers(shape);
            };
            const Array left = thinned();
            const Array right = thinned();
            const Shape shape = broadcastShape(left.shape(), right.shape());
            std::vector<float> expected = valuesOf(broadcastTo(left, shape));
            std::ranges::transform(expected, valuesOf(broadcastTo(right, shape)), expected.begin(),
                                   std::minus());
            QVERIFY(valuesOf(left - right) == expected);
        }
    }

    void vectorFunctionsAgreeWithDoubles()
    {
        std::vector<float> values{-1e30F, -200, -88, 88, 200, 1e10F, std::nanf("")};
        for (int step = -1000; step <= 1000; ++step)
            values.push_back(float(step) / 97);
        const Array x({std::ssize(values)}, values);
        for (const Unary function :
             {Unary::Relu, Unary::Gelu, Unary::GeluTanh, Unary::Silu, Unary::Sigmoid}) {
            const std::vector<float> found = valuesOf(apply(function, x));
            const std::vector<float> expected = valuesOf(apply(function, cast(x, DType::Float64)));
            for (std::size_t index = 0; index < values.size(); ++index) {
                QCOMPARE(std::isnan(found[index]), std::isnan(expected[index]));
                QVERIFY(!(std::abs(found[index] - expected[index])
                          > 1e-6 * std::max(1.F, std::abs(expected[index]))));
            }
        }
    }

    void aHiddenScoreGetsExactlyNothing()
    {
        constexpr float hidden = -std::numeric_limits<float>::infinity();
        const std::vector<float> found = valuesOf(
            softmax(Array({3, 3}, {5.F, hidden, 5.F, hidden, hidden, hidden, 1.F, std::nanf(""), 2.F})));
        QCOMPARE(std::vector(found.begin(), found.begin() + 3), std::vector({0.5F, 0.F, 0.5F}));
        QVERIFY(std::all_of(found.begin() + 3, found.end(), [](float value) { return std::isnan(value); }));
    }

private:
    /// Counts the values that are read.
    struct WatchedSource : TensorSource, std::enable_shared_from_this<WatchedSource> {
        explicit WatchedSource(const Array& array)
            : tensor(array.toTensor())
        {
        }

        void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
        {
            total += count;
            longest = std::max<std::int64_t>(longest, count);
            tensor.readRun(first, count, out);
        }

        Array stored() const { return Array::stored({tensor.dtype(), tensor.shape(), shared_from_this()}); }

        Tensor tensor;
        mutable std::atomic<std::int64_t> total = 0;
        mutable std::atomic<std::int64_t> longest = 0;
    };

    static std::vector<float> valuesOf(const Array& array) { return array.toTensor().readAll<float>(); }

    static std::vector<float> plainProduct(const Array& left, const Array& right)
    {
        const std::vector<float> lefts = valuesOf(left);
        const std::vector<float> rights = valuesOf(right);
        const std::int64_t depth = right.sizeOf(0);
        const std::int64_t columns = right.sizeOf(1);
        std::vector<float> product(left.sizeOf(0) * columns);
        for (std::int64_t cell = 0; cell < std::ssize(product); ++cell) {
            for (std::int64_t step = 0; step < depth; ++step)
                product[cell] +=
                    lefts[cell / columns * depth + step] * rights[step * columns + cell % columns];
        }
        return product;
    }

    std::int64_t between(std::int64_t low, std::int64_t high)
    {
        return std::uniform_int_distribution(low, high)(m_random);
    }

    /// Their sums are exact in any order.
    Array wholeNumbers(const Shape& shape)
    {
        std::vector<float> values(elementCount(shape));
        std::ranges::generate(values, [this] { return float(between(-3, 3)); });
        return {shape, values};
    }

    std::mt19937 m_random{20};
};

TENSORSCOPE_SUITE(KernelsTest);

} // namespace tensorscope::testing

#include "KernelsTest.moc"
