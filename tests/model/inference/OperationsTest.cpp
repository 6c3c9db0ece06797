#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/Resize.h"
#include "model/inference/Windows.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {

using namespace inference;

/// Properties of the operations. KerasAgreementTest holds their values to the framework's.
class OperationsTest : public QObject {
    Q_OBJECT

private slots:
    void aTransposedConvolutionIsTheAdjoint()
    {
        for (int round = 0; round < 40; ++round) {
            const Window window = randomWindow();
            const Array x = randomArray({2, between(7, 9), between(7, 9), 7});
            const Shape sizes{x.sizeOf(window.isChannelsFirst ? 2 : 1),
                              x.sizeOf(window.isChannelsFirst ? 3 : 2)};
            const Array kernel =
                randomArray({between(1, 3), between(1, 3), x.sizeOf(window.isChannelsFirst ? 1 : 3), 2});
            const Array forward = convolve(x, kernel, window);
            const Array y = randomArray(forward.shape());
            QCOMPARE(total(convolveTransposed(y, kernel, window, sizes) * x), total(forward * y));
            QCOMPARE(convolve(Array::outline(x.shape()), kernel, window).shape(), forward.shape());
        }
    }

    void explicitPaddingIsPaddingFirst()
    {
        const Array x = randomArray({1, 40, 30, 2});
        const Array kernel = randomArray({3, 2, 2, 3});
        const Window window{.strides = {1, 1}, .padding = Padding::Explicit, .margins = {{4, 1}, {0, 2}}};
        const Array padded = pad(x, {{}, {4, 1}, {0, 2}, {}});
        QCOMPARE(listOf(convolve(x, kernel, window)), listOf(convolve(padded, kernel, {})));
        QCOMPARE(listOf(convolveDepthwise(x, kernel, window)),
                 listOf(convolve(padded, reshape(kernel, {3, 2, 1, 6}), {})));
    }

    void aNanIsNeverLost()
    {
        const Array x({1, 3, 1}, {1, std::nanf(""), 2});
        for (const Array& y :
             {apply(Unary::Relu, x), apply(Unary::Relu6, x), apply(Unary::Sign, x), clip(x, 0, 1),
              apply(Binary::Maximum, {}, x), apply(Binary::Minimum, x, {}), reduce(Reduction::Min, x, {1}),
              pool(Pooling::Max, x, {3}, {}), softmax(x, {1})})
            QVERIFY(std::isnan(total(y)));
    }

    void subscriptsAreThoseOfNumPy()
    {
        using Kind = Subscript::Kind;
        const Array x({2, 3}, {0, 1, 2, 3, 4, 5});
        QCOMPARE(listOf(subscript(x, {{Kind::Ellipsis}, {.start = -1, .stop = -9, .step = -2}})),
                 List({2, 0, 5, 3}));
        QCOMPARE(subscript(x, {{Kind::Single, -1}, {Kind::NewAxis}}).shape(), Shape({1, 3}));
        QCOMPARE(subscript(x, {{.start = 5}}).shape(), Shape({0, 3}));
        VERIFY_CONTAINS(errorOf([&] { subscript(x, {{Kind::Single, 2}}); }), "outside");
        QCOMPARE(listOf(pad(slice(x, 0, 0, 1), {{}, {2, 1}}, PadMode::Symmetric)), List({1, 0, 0, 1, 2, 2}));
    }

    void resizingFollowsItsAlignment()
    {
        const Array x({2}, {0, 12});
        QCOMPARE(listOf(resize(x, 0, 4, Sampling::Linear)), List({0, 3, 9, 12}));
        QCOMPARE(listOf(resize(x, 0, 4, Sampling::Linear, Alignment::Origin)), List({0, 6, 12, 12}));
        QCOMPARE(listOf(resize(x, 0, 5, Sampling::Linear, Alignment::Corners)), List({0, 3, 6, 9, 12}));
    }

    void localResponseIsOverNeighbouringChannels()
    {
        QCOMPARE(listOf(localResponseNormalize(Array({3}, {3, 4, 0}), 1, 14, 2, 0.5F)),
                 List({0.375F, 0.5F, 0}));
    }

    void whatCannotBeComputedIsRefused()
    {
        VERIFY_CONTAINS(errorOf([] { broadcastTo({}, {1 << 20, 1 << 20}); }), "past the limit");
        VERIFY_CONTAINS(errorOf([&] {
                            take(randomArray({3, 2}), Array::scalar(3), 0);
                        }),
                        "index 3 lies outside 0 to 2");
        VERIFY_CONTAINS(errorOf([&] { randomArray({3, 2}) + randomArray({3}); }), "[3, 2] and [3]");
    }

private:
    using List = std::vector<float>;

    static List listOf(const Array& x) { return {x.values<float>().begin(), x.values<float>().end()}; }
    static float total(const Array& x)
    {
        return float(reduce(Reduction::Sum, reshape(x, {-1}), {0}).number());
    }
    std::int64_t between(int low, int high) { return low + std::int64_t(m_random() % (high - low + 1)); }

    /// Small whole numbers, so that sums are exact in any order.
    Array randomArray(const Shape& shape)
    {
        List values = valuesFor<float>(shape);
        std::ranges::generate(values, [this] { return float(between(-3, 3)); });
        return {shape, values};
    }

    Window randomWindow()
    {
        return {.strides = {between(1, 3), between(1, 3)},
                .dilations = {between(1, 2), between(1, 2)},
                .padding = Padding(between(0, 2)),
                .isChannelsFirst = between(0, 1) == 1};
    }

    std::mt19937 m_random{1};
};

TENSORSCOPE_SUITE(OperationsTest);

} // namespace tensorscope::testing

#include "OperationsTest.moc"
