#include "model/tensor/Packed.h"
#include "model/tensor/Slicing.h"
#include "model/tensor/Sources.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <numeric>
#include <random>

namespace tensorscope::testing {

class TensorTest : public QObject {
    Q_OBJECT

private:
    static Tensor counting(const Shape& shape)
    {
        std::vector<float> values(elementCount(shape));
        std::iota(values.begin(), values.end(), 0.0F);
        return memoryTensor(shape, std::move(values));
    }

    static QStringList textsOf(DType dtype, const char* hex)
    {
        const QByteArray bytes = QByteArray::fromHex(hex);
        const Tensor tensor = denseTensor(dtype, {bytes.size() / elementSize(dtype)}, ByteRange(bytes));
        QStringList texts;
        for (std::int64_t index = 0; index < tensor.size(); ++index)
            texts << tensor.textAt({index});
        return texts;
    }

private slots:
    void smallFloatsDecodeAsMlDtypesDoes()
    {
        QCOMPARE(textsOf(DType::Float8E4M3, "7e7f01b8"), QStringList({"448", "nan", "0.001953125", "-1"}));
        QCOMPARE(textsOf(DType::Float8E5M2, "7b7c3c"), QStringList({"57344", "inf", "1"}));
        QCOMPARE(textsOf(DType::BFloat16, "803f4940"), QStringList({"1", "3.140625"}));
        QCOMPARE(textsOf(DType::Float16, "ff7b0100"), QStringList({"65504", "5.9604645e-08"}));
    }

    void packedElementsAreReadFromAnyPlace()
    {
        const ByteRange bytes(QByteArray::fromHex("1032547608"));
        const Tensor tensor = packedTensor(DType::Int4, {3, 3}, bytes);
        QCOMPARE(tensor.storedBytes(), 5);
        QCOMPARE(tensor.readAll<float>(), std::vector<float>({0, 1, 2, 3, 4, 5, 6, 7, -8}));
        QCOMPARE(tensor.readValues<float>({{1, 2}, {2, 2, -2}}), std::vector<float>({5, 3, -8, 6}));
        QCOMPARE(packedTensor(DType::UInt2, {7}, bytes).readValues<float>({{2, 5}}),
                 std::vector<float>({1, 0, 2, 0, 3}));
        QVERIFY_THROWS_EXCEPTION(Error, packedTensor(DType::Int4, {11}, bytes));
    }

    void wideIntegersAndComplexNumbersStayExact()
    {
        QCOMPARE(textsOf(DType::Int64, "01000000000020000000000000000080"),
                 QStringList({"9007199254740993", "-9223372036854775808"}));
        QCOMPARE(textsOf(DType::UInt64, "ffffffffffffffff"), QStringList{"18446744073709551615"});
        QCOMPARE(textsOf(DType::Complex64, "00004040000080c0"), QStringList{"3-4j"});
        const Tensor bigEndian = denseTensor(
            DType::Complex64, {1}, ByteRange(QByteArray::fromHex("40400000c0800000")), std::endian::big);
        QCOMPARE(bigEndian.readAll<double>(), std::vector<double>{5});
    }

    void slicesAreNumPys()
    {
        const Tensor tensor = counting({3, 4});
        QCOMPARE(sliced(tensor, "1").readAll<float>(), (std::vector<float>{4, 5, 6, 7}));
        QCOMPARE(sliced(tensor, "...,-1").readAll<float>(), (std::vector<float>{3, 7, 11}));
        QCOMPARE(sliced(tensor, "::-2, 1:100:2").readAll<float>(), (std::vector<float>{9, 11, 1, 3}));
        QCOMPARE(sliced(tensor, "2:1").shape(), (Shape{0, 4}));
        QCOMPARE(sliced(tensor, "2,3").shape(), Shape());
        VERIFY_CONTAINS(errorOf([&] { sliced(tensor, "3"); }), "outside axis 0");
        VERIFY_CONTAINS(errorOf([&] { sliced(tensor, "0,0,0"); }), "more axes");
        VERIFY_CONTAINS(errorOf([&] { sliced(tensor, "::0"); }), "step");
    }

    void anyRegionOfAnyLayoutReadsWhatItsStridesSay()
    {
        std::mt19937 random(2);
        const auto upTo = [&](std::int64_t last) {
            return std::uniform_int_distribution<std::int64_t>(0, last)(random);
        };
        const Tensor storage = counting({1 << 19});
        const std::vector<std::byte> bytes = storage.readElements(wholeRegion(storage.shape()));
        const ByteRange range(QByteArray(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)));
        for (int round = 0; round < 300; ++round) {
            Shape shape;
            Shape strides;
            Region region;
            for (std::int64_t axis = upTo(4); axis > 0; --axis) {
                shape.push_back(1 + upTo(5));
                strides.push_back(upTo(std::array{1, 40, 24000}[upTo(2)]));
                const std::int64_t start = upTo(shape.back() - 1);
                const std::int64_t step = std::array{1, 1, 2, -1}[upTo(3)];
                region.push_back(
                    {start, 1 + upTo(step > 0 ? (shape.back() - 1 - start) / step : start), step});
            }
            const Tensor tensor = stridedTensor(DType::Float32, shape, strides, range);
            std::vector<float> expected;
            for (std::int64_t element = 0; element < elementCount(shapeOf(region)); ++element) {
                const Shape index = unravel(element, shapeOf(region));
                std::int64_t offset = 0;
                for (std::size_t axis = 0; axis < shape.size(); ++axis)
                    offset += (region[axis].start + index[axis] * region[axis].step) * strides[axis];
                expected.push_back(float(offset));
            }
            QCOMPARE(tensor.readValues<float>(region), expected);
            QCOMPARE(regionOf(tensor, region).readAll<float>(), expected);
        }
    }

    void aShapeThatLiesAllocatesNothing()
    {
        const ByteRange few(QByteArray(16, 0), "a.bin");
        VERIFY_CONTAINS(errorOf([&] { denseTensor(DType::Float32, {1 << 24, 1 << 24}, few); }), "truncated");
        VERIFY_CONTAINS(errorOf([&] {
                            denseTensor(DType::Float32, {1 << 30, 1 << 30, 1 << 30}, few);
                        }),
                        "limit");
        VERIFY_CONTAINS(errorOf([&] { stridedTensor(DType::Float32, {3}, {2}, few); }), "truncated");
        const Tensor broadcast = stridedTensor(DType::Float32, {1 << 20, 1 << 20}, {0, 0}, few);
        VERIFY_CONTAINS(errorOf([&] { broadcast.readAll<float>(); }), "limit");
    }

    void aChecksumIsVerifiedOnceAndOnlyForAWholeRead()
    {
        int checks = 0;
        const Tensor tensor = withChecksum(counting({4}), [&](const Task&) { ++checks; });
        QCOMPARE(tensor.textAt({2}), "2");
        QCOMPARE(checks, 0);
        tensor.readAll<float>();
        tensor.readAll<float>();
        QCOMPARE(checks, 1);
    }
};

TENSORSCOPE_SUITE(TensorTest);

} // namespace tensorscope::testing

#include "TensorTest.moc"
