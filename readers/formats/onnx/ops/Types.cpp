#include "readers/formats/onnx/ops/Types.h"

#include "model/inference/Conversion.h"
#include "model/inference/Elementwise.h"

#include <algorithm>
#include <cmath>

namespace tensorscope::onnx {
namespace {

using namespace inference;

bool isUnsignedType(DType dtype)
{
    return dtypeName(dtype).startsWith('u');
}

/// The values of a narrow float.
class FloatGrid {
public:
    explicit FloatGrid(DType dtype)
    {
        if (dtype == DType::Float8E8M0)
            throw Error(Text::tr("a cast to %1 is not supported").arg(dtypeName(dtype)));
        for (int code = 0; code < 1 << (elementBits(dtype) - 1); ++code) {
            const auto element = std::byte(code);
            double value = 0;
            decodeElements(dtype, &element, 1, &value);
            if (std::isinf(value))
                m_overflow = value;
            else if (!std::isnan(value))
                m_magnitudes.push_back(value);
        }
        m_largest = m_magnitudes.back();
        // What rounds to the value that would come next has overflowed.
        m_magnitudes.push_back(2 * m_largest - m_magnitudes[m_magnitudes.size() - 2]);
    }

    double nearest(double value, bool saturates) const
    {
        if (std::isnan(value))
            return value;
        const double magnitude = std::min(std::abs(value), m_magnitudes.back());
        auto code = std::ranges::lower_bound(m_magnitudes, magnitude) - m_magnitudes.begin();
        if (code > 0) {
            const double middle = (m_magnitudes[code - 1] + m_magnitudes[code]) / 2;
            if (magnitude < middle || (magnitude == middle && code % 2 == 1))
                --code;
        }
        const double overflow = saturates ? m_largest : m_overflow;
        return std::copysign(m_magnitudes[code] > m_largest ? overflow : m_magnitudes[code], value);
    }

private:
    /// Ascending, so that an index is a code.
    std::vector<double> m_magnitudes;
    double m_largest = 0;
    double m_overflow = std::numeric_limits<double>::quiet_NaN();
};

Array roundedToNarrowFloat(const Array& x, DType dtype, bool saturates)
{
    const FloatGrid grid(dtype);
    // The 4-bit float has neither an infinity nor a NaN, which becomes its negative zero.
    const bool isAlwaysFinite = dtype == DType::Float4E2M1;
    const Array exact = cast(x, DType::Float64);
    auto values = valuesFor<float>(x.shape());
    std::ranges::transform(exact.values<double>(), values.begin(), [&](double value) {
        return isAlwaysFinite && std::isnan(value) ? -0.F
                                                   : float(grid.nearest(value, saturates || isAlwaysFinite));
    });
    return {x.shape(), std::move(values)};
}

double lowestOf(DType dtype)
{
    return isUnsignedType(dtype) ? 0 : -std::ldexp(1., elementBits(dtype) - 1);
}

Array wrappedToNarrowInteger(const Array& x, DType dtype)
{
    const double lowest = lowestOf(dtype);
    const Array count = Array::scalar(1 << elementBits(dtype), DType::Int64);
    return cast(apply(Binary::FloorModulo, cast(x, DType::Int64) + -lowest, count) + lowest, DType::Int8);
}

} // namespace

std::optional<DType> dtypeNumbered(std::int64_t number)
{
    static const QHash<std::int64_t, DType> dtypes{{1, DType::Float32},     {2, DType::UInt8},
                                                   {3, DType::Int8},        {4, DType::UInt16},
                                                   {5, DType::Int16},       {6, DType::Int32},
                                                   {7, DType::Int64},       {8, DType::String},
                                                   {9, DType::Bool},        {10, DType::Float16},
                                                   {11, DType::Float64},    {12, DType::UInt32},
                                                   {13, DType::UInt64},     {14, DType::Complex64},
                                                   {15, DType::Complex128}, {16, DType::BFloat16},
                                                   {17, DType::Float8E4M3}, {18, DType::Float8E4M3Fnuz},
                                                   {19, DType::Float8E5M2}, {20, DType::Float8E5M2Fnuz},
                                                   {21, DType::UInt4},      {22, DType::Int4},
                                                   {23, DType::Float4E2M1}, {24, DType::Float8E8M0},
                                                   {25, DType::UInt2},      {26, DType::Int2}};
    const auto found = dtypes.find(number);
    return found == dtypes.end() ? std::nullopt : std::optional(*found);
}

std::optional<DType> typeAttribute(const Arguments& attributes, const QString& name)
{
    const std::int64_t number = attributes.integer(name, 0);
    const std::optional<DType> dtype = dtypeNumbered(number);
    if (number != 0 && !dtype)
        throw attributes.unsupported(name);
    return dtype;
}

std::optional<DType> ifNarrow(std::optional<DType> dtype)
{
    const bool isNarrow = dtype && elementSize(*dtype) == 1 && computedType(*dtype) != *dtype;
    return isNarrow ? dtype : std::nullopt;
}

std::optional<DType> narrowOutputOf(const Op& op)
{
    const auto ofInput = [&](std::size_t index) {
        return index < op.narrowTypes.size() ? op.narrowTypes[index] : std::nullopt;
    };
    if (op.type == u"Cast")
        return ifNarrow(typeAttribute(op.attributes, "to"));
    if (op.type == u"CastLike")
        return ofInput(1);
    if (op.type == u"QuantizeLinear")
        return ofInput(2) ? ofInput(2) : ifNarrow(typeAttribute(op.attributes, "output_dtype"));
    if (const QVariant value = op.attributes.value("value"); value.canConvert<Tensor>())
        return ifNarrow(value.value<Tensor>().dtype());

    const auto isSet = [](const std::optional<DType>& dtype) { return dtype.has_value(); };
    const auto narrow = std::ranges::find_if(op.narrowTypes, isSet);
    if (narrow == op.narrowTypes.end() || isOneOf(op.type, "DequantizeLinear Shape Size"))
        return std::nullopt;
    if (!isOneOf(op.type, "Flatten Gather Identity Pad Reshape Slice Squeeze Transpose Unsqueeze"))
        throw Error(Text::tr("it is not supported for %1 values").arg(dtypeName(**narrow)));
    return ofInput(0);
}

Array convertedTo(const Array& x, DType dtype, bool saturates)
{
    if (x.isOutline() || !ifNarrow(dtype))
        return castAsExported(x, dtype);
    return isInteger(dtype) ? wrappedToNarrowInteger(x, dtype) : roundedToNarrowFloat(x, dtype, saturates);
}

Array saturatedTo(const Array& x, DType dtype)
{
    if (x.isOutline() || !isInteger(dtype))
        return convertedTo(x, dtype, true);
    const double lowest = lowestOf(dtype);
    const double highest = lowest + std::ldexp(1., elementBits(dtype)) - 1;
    // A float32 does not hold the ends of a wider range.
    const Array exact = cast(x, elementBits(dtype) > 16 ? DType::Float64 : fullPrecision(x.dtype()));
    return cast(clip(apply(Unary::Round, exact), lowest, highest), computedType(dtype));
}

} // namespace tensorscope::onnx
