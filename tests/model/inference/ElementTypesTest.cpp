#include "model/inference/Elementwise.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {

using namespace inference;

/// The edges of each type. The values are NumPy's and ml_dtypes', and the common types those of Keras 3.
class ElementTypesTest : public QObject {
    Q_OBJECT

private slots:
    void halvesRoundToEvenAndOverflow()
    {
        const auto rounded = [](std::vector<float> values, DType dtype) {
            const Shape shape{std::ssize(values)};
            const Tensor tensor = cast(Array(shape, std::move(values)), dtype).toTensor();
            return tensor.dtype() == dtype ? tensor.readAll<float>() : std::vector<float>();
        };
        const float infinity = std::numeric_limits<float>::infinity();
        QCOMPARE(rounded({2049, 2051, 65519, 65520, 0x1.8p-24F, 0x1p-25F}, DType::Float16),
                 std::vector<float>({2048, 2052, 65504, infinity, 0x1p-23F, 0}));
        QCOMPARE(rounded({257, 259, -3.4e38F, 0x1p-130F}, DType::BFloat16),
                 std::vector<float>({256, 260, -infinity, 0x1p-130F}));
    }

    void integersWrapAtTheirWidth()
    {
        const auto next = [](long double number, DType dtype) {
            return (Array::scalar(number, dtype) + 1).toTensor().textAt({});
        };
        QCOMPARE(next(127, DType::Int8), "-128");
        QCOMPARE(next(65535, DType::UInt16), "0");
        QCOMPARE(next(0x1p31L - 1, DType::Int32), "-2147483648");
        QCOMPARE(next(0x1p63L - 1, DType::Int64), "-9223372036854775808");
        QCOMPARE(next(0x1p64L - 2, DType::UInt64), "18446744073709551615");
        const Array lowest = Array::scalar(-0x1p63L, DType::Int64);
        QCOMPARE(apply(Binary::FloorDivide, lowest, scalarFor(lowest, -1)).toTensor().textAt({}),
                 "-9223372036854775808");
    }

    void whatHasNoValueIsRefused()
    {
        const Array two = Array::scalar(2, DType::Int32);
        VERIFY_CONTAINS(errorOf([&] { apply(Binary::FloorModulo, two, scalarFor(two, 0)); }), "by zero");
        VERIFY_CONTAINS(errorOf([&] { apply(Binary::Power, two, scalarFor(two, -1)); }), "negative power");
        VERIFY_CONTAINS(errorOf([] { cast(Array::scalar(256.5), DType::UInt8); }),
                        "256.5 lies outside the range of uint8");
        VERIFY_CONTAINS(errorOf([] { cast(Array::scalar(std::nan("")), DType::Int32); }), "nan lies outside");
        VERIFY_CONTAINS(errorOf([&] { cast(two, DType::Float8E5M2); }), "float8_e5m2");
        QCOMPARE(cast(Array::scalar(-0.9), DType::UInt8).integer(), 0);
    }

    void operandsMeetInACommonType()
    {
        for (const QString rule :
             {"bool int8 int8", "uint8 int8 int16", "uint8 int32 int32", "uint32 int16 int64",
              "uint8 uint16 uint16", "uint64 int8 float32", "int64 float16 float16",
              "float16 bfloat16 float32", "float32 float64 float64"}) {
            const QStringList names = rule.split(' ');
            QCOMPARE(dtypeName(commonType(*dtypeNamed(names[0]), *dtypeNamed(names[1]))), names[2]);
            QCOMPARE(dtypeName(commonType(*dtypeNamed(names[1]), *dtypeNamed(names[0]))), names[2]);
        }
    }
};

TENSORSCOPE_SUITE(ElementTypesTest);

} // namespace tensorscope::testing

#include "ElementTypesTest.moc"
