#include "model/tensor/DType.h"

#include "model/core/Error.h"
#include "model/core/Numbers.h"

#include <QFloat16>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace tensorscope {
namespace {

static_assert(std::endian::native == std::endian::little, "elements are copied as they lie in memory");

struct DTypeTraits {
    const char* name;
    int size;
};

// In the order of the enumeration.
constexpr std::array<DTypeTraits, 18> dtypeTraits{{
    {"bool", 1},
    {"int8", 1},
    {"int16", 2},
    {"int32", 4},
    {"int64", 8},
    {"uint8", 1},
    {"uint16", 2},
    {"uint32", 4},
    {"uint64", 8},
    {"float8_e4m3fn", 1},
    {"float8_e5m2", 1},
    {"bfloat16", 2},
    {"float16", 2},
    {"float32", 4},
    {"float64", 8},
    {"complex64", 8},
    {"complex128", 16},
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

float fromFloat8E4M3(std::uint8_t bits)
{
    if ((bits & 0x7f) == 0x7f)
        return std::numeric_limits<float>::quiet_NaN();
    const int exponent = (bits >> 3) & 0xf;
    const int fraction = bits & 7;
    const float size =
        exponent == 0 ? std::ldexp(float(fraction), -9) : std::ldexp(float(8 + fraction), exponent - 10);
    return bits & 0x80 ? -size : size;
}

float fromFloat8E5M2(std::uint8_t bits)
{
    return std::bit_cast<qfloat16>(std::uint16_t(bits << 8));
}

template <float (*convert)(std::uint8_t), class T>
void convertByTable(const std::byte* elements, std::int64_t count, T* out)
{
    static const auto table = [] {
        std::array<float, 256> values{};
        for (int bits = 0; bits < 256; ++bits)
            values[bits] = convert(std::uint8_t(bits));
        return values;
    }();
    convertEach<std::uint8_t>(elements, count, out, [](std::uint8_t bits) { return table[bits]; });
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
        if (traits.size > 0)
            names << traits.name;
    }
    return names;
}

int elementSize(DType dtype)
{
    return dtypeTraits[std::size_t(dtype)].size;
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
    case DType::Float8E4M3:
        return convertByTable<fromFloat8E4M3>(elements, count, out);
    case DType::Float8E5M2:
        return convertByTable<fromFloat8E5M2>(elements, count, out);
    case DType::BFloat16:
        return convertEach<std::uint16_t>(elements, count, out, fromBFloat16);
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
        break;
    }
    throw Error(Text::tr("the tensor holds strings, not numbers"));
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
