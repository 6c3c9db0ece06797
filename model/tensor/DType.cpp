#include "model/tensor/DType.h"

#include "model/core/Error.h"
#include "model/core/Numbers.h"
#include "model/tensor/FloatKernels.h"

#include <QFloat16>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace tensorscope {
namespace {

static_assert(std::endian::native == std::endian::little, "elements are copied as they lie in memory");

/// Which codes of a float of at most 8 bits are no numbers.
enum class Specials {
    None,
    Ieee, ///< The top exponent is for infinity and NaN.
    AllOnes, ///< NaN, with either sign.
    MinusZero, ///< The one NaN.
};

struct DTypeTraits {
    const char* name;
    int bits;
    /// These describe a float of at most 8 bits.
    int exponentBits = 0;
    int bias = 0;
    Specials specials = Specials::None;
};

// In the order of the enumeration.
constexpr std::array<DTypeTraits, std::size_t(DType::String) + 1> dtypeTraits{{
    {"bool", 8},
    {"int2", 2},
    {"int4", 4},
    {"int8", 8},
    {"int16", 16},
    {"int32", 32},
    {"int64", 64},
    {"uint2", 2},
    {"uint4", 4},
    {"uint8", 8},
    {"uint16", 16},
    {"uint32", 32},
    {"uint64", 64},
    {"float4_e2m1fn", 4, 2, 1},
    {"float6_e2m3fn", 6, 2, 1},
    {"float6_e3m2fn", 6, 3, 3},
    {"float8_e3m4", 8, 3, 3, Specials::Ieee},
    {"float8_e4m3fn", 8, 4, 7, Specials::AllOnes},
    {"float8_e4m3", 8, 4, 7, Specials::Ieee},
    {"float8_e4m3fnuz", 8, 4, 8, Specials::MinusZero},
    {"float8_e4m3b11fnuz", 8, 4, 11, Specials::MinusZero},
    {"float8_e5m2", 8, 5, 15, Specials::Ieee},
    {"float8_e5m2fnuz", 8, 5, 16, Specials::MinusZero},
    {"float8_e8m0fnu", 8, 8, 127, Specials::AllOnes},
    {"bfloat16", 16},
    {"float16", 16},
    {"float32", 32},
    {"float64", 64},
    {"complex64", 64},
    {"complex128", 128},
    {"string", 0},
}};

template <class Stored>
Stored loadElement(const std::byte* elements, std::int64_t index = 0)
{
    Stored value;
    std::memcpy(&value, elements + index * std::int64_t(sizeof value), sizeof value);
    return value;
}

template <class Stored, class T, class Convert = std::identity>
void convertEach(const std::byte* elements, std::int64_t count, T* out, Convert convert = {})
{
    for (std::int64_t index = 0; index < count; ++index)
        out[index] = static_cast<T>(convert(loadElement<Stored>(elements, index)));
}

float narrowFloat(const DTypeTraits& type, int code)
{
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    // A bare exponent has no sign and no zero.
    if (type.exponentBits == type.bits)
        return code == 0xff ? nan : std::ldexp(1.0F, code - type.bias);

    const int signBit = 1 << (type.bits - 1);
    const int fractionBits = type.bits - 1 - type.exponentBits;
    const int exponent = code % signBit >> fractionBits;
    const int fraction = code % (1 << fractionBits);
    const float sign = code >= signBit ? -1 : 1;
    if (type.specials == Specials::Ieee && exponent + 1 == 1 << type.exponentBits)
        return fraction == 0 ? sign * std::numeric_limits<float>::infinity() : nan;
    if ((type.specials == Specials::AllOnes && code % signBit == signBit - 1)
        || (type.specials == Specials::MinusZero && code == signBit))
        return nan;
    const int significand = exponent == 0 ? fraction : fraction + (1 << fractionBits);
    return sign * std::ldexp(float(significand), std::max(exponent, 1) - type.bias - fractionBits);
}

float narrowValue(DType dtype, int byte)
{
    const DTypeTraits& type = dtypeTraits[std::size_t(dtype)];
    const int codes = 1 << type.bits;
    const int code = byte % codes;
    if (!isInteger(dtype))
        return narrowFloat(type, code);
    return float(dtype < DType::UInt2 && code >= codes / 2 ? code - codes : code);
}

/// For the types of at most 8 bits that C++ lacks.
template <class T>
void convertByTable(DType dtype, const std::byte* elements, std::int64_t count, T* out)
{
    static const auto tables = [] {
        std::array<std::array<float, 256>, dtypeTraits.size()> values{};
        for (std::size_t type = 0; type < values.size(); ++type) {
            for (int byte = 0; byte < 256 && elementSize(DType(type)) == 1; ++byte)
                values[type][byte] = narrowValue(DType(type), byte);
        }
        return values;
    }();
    const std::array<float, 256>& table = tables[std::size_t(dtype)];
    convertEach<std::uint8_t>(elements, count, out, [&](std::uint8_t byte) { return table[byte]; });
}

template <class T>
void convertHalves(const std::byte* elements, std::int64_t count, T* out)
{
    // Qt's bulk conversion uses F16C or NEON where the processor has it.
    constexpr std::int64_t batch = 1024;
    std::array<qfloat16, batch> halves;
    std::array<float, batch> floats;
    for (std::int64_t first = 0; first < count; first += batch) {
        const std::int64_t size = std::min(batch, count - first);
        std::memcpy(static_cast<void*>(halves.data()), elements + 2 * first, 2 * size);
        qFloatFromFloat16(floats.data(), halves.data(), size);
        std::copy_n(floats.data(), size, out + first);
    }
}

template <class Part>
double magnitudeOf(std::array<Part, 2> parts)
{
    return std::hypot(double(parts[0]), double(parts[1]));
}

template <class Part>
QString complexText(const std::byte* element)
{
    const QString imaginary = exactText(loadElement<Part>(element, 1));
    return exactText(loadElement<Part>(element)) + (imaginary.startsWith('-') ? "" : "+") + imaginary + 'j';
}

} // namespace

QString dtypeName(DType dtype)
{
    return dtypeTraits[std::size_t(dtype)].name;
}

std::optional<DType> dtypeNamed(const QString& name)
{
    for (std::size_t index = 0; index < dtypeTraits.size(); ++index) {
        if (name == QLatin1String(dtypeTraits[index].name))
            return DType(index);
    }
    return std::nullopt;
}

QStringList numericDtypeNames()
{
    QStringList names;
    for (const DTypeTraits& traits : dtypeTraits) {
        if (traits.bits > 0)
            names << traits.name;
    }
    return names;
}

int elementSize(DType dtype)
{
    return (elementBits(dtype) + 7) / 8;
}

int elementBits(DType dtype)
{
    return dtypeTraits[std::size_t(dtype)].bits;
}

bool isInteger(DType dtype)
{
    return dtype <= DType::UInt64;
}

bool isComplex(DType dtype)
{
    return dtype == DType::Complex64 || dtype == DType::Complex128;
}

bool fitsFloat(DType dtype)
{
    return dtype == DType::Float32 || (dtype != DType::String && elementSize(dtype) <= 2);
}

template <class T>
void decodeElements(DType dtype, const std::byte* elements, std::int64_t count, T* out)
{
    const auto fromBool = [](std::uint8_t byte) { return byte != 0; };
    const auto fromBFloat16 = [](std::uint16_t bits) {
        return std::bit_cast<float>(std::uint32_t(bits) << 16);
    };
    switch (dtype) {
    case DType::Bool:
        return convertEach<std::uint8_t>(elements, count, out, fromBool);
    case DType::Int8:
        return convertEach<std::int8_t>(elements, count, out);
    case DType::Int16:
        return convertEach<std::int16_t>(elements, count, out);
    case DType::Int32:
        return convertEach<std::int32_t>(elements, count, out);
    case DType::Int64:
        return convertEach<std::int64_t>(elements, count, out);
    case DType::UInt8:
        return convertEach<std::uint8_t>(elements, count, out);
    case DType::UInt16:
        return convertEach<std::uint16_t>(elements, count, out);
    case DType::UInt32:
        return convertEach<std::uint32_t>(elements, count, out);
    case DType::UInt64:
        return convertEach<std::uint64_t>(elements, count, out);
    case DType::BFloat16: {
        std::int64_t done = 0;
        if constexpr (std::is_same_v<T, float>)
            done = decodeBFloat16(elements, count, out);
        return convertEach<std::uint16_t>(elements + 2 * done, count - done, out + done, fromBFloat16);
    }
    case DType::Float16:
        return convertHalves(elements, count, out);
    case DType::Float32:
        return convertEach<float>(elements, count, out);
    case DType::Float64:
        return convertEach<double>(elements, count, out);
    case DType::Complex64:
        return convertEach<std::array<float, 2>>(elements, count, out, magnitudeOf<float>);
    case DType::Complex128:
        return convertEach<std::array<double, 2>>(elements, count, out, magnitudeOf<double>);
    case DType::String:
        throw Error(Text::tr("the tensor holds strings, not numbers"));
    default:
        return convertByTable(dtype, elements, count, out);
    }
}

template void decodeElements(DType, const std::byte*, std::int64_t, float*);
template void decodeElements(DType, const std::byte*, std::int64_t, double*);
template void decodeElements(DType, const std::byte*, std::int64_t, long double*);

void swapByteOrder(DType dtype, std::byte* elements, std::int64_t count)
{
    const int wordSize = elementSize(dtype) / (isComplex(dtype) ? 2 : 1);
    if (wordSize < 2)
        return;
    std::byte* const end = elements + count * elementSize(dtype);
    for (std::byte* word = elements; word != end; word += wordSize)
        std::reverse(word, word + wordSize);
}

QString elementText(DType dtype, const std::byte* element)
{
    if (dtype == DType::Complex64)
        return complexText<float>(element);
    if (dtype == DType::Complex128)
        return complexText<double>(element);
    if (dtype == DType::Bool)
        return *element == std::byte(0) ? "false" : "true";
    long double value = 0;
    decodeElements(dtype, element, 1, &value);
    return valueText(dtype, value);
}

QString valueText(DType dtype, long double value)
{
    if (isInteger(dtype) && value >= -0x1p63L && value < 0x1p64L)
        return value < 0 ? QString::number(std::int64_t(value)) : QString::number(std::uint64_t(value));
    return fitsFloat(dtype) ? exactText(float(value)) : exactText(double(value));
}

} // namespace tensorscope
