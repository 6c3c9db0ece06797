#pragma once

#include <QStringList>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace tensorscope {

/// A type of fewer than 8 bits takes a byte for each element, in its low bits, as in ml_dtypes.
enum class DType : std::uint8_t {
    Bool,
    Int2,
    Int4,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt2,
    UInt4,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    Float4E2M1,
    Float6E2M3,
    Float6E3M2,
    Float8E3M4,
    Float8E4M3,
    Float8E4M3Ieee,
    Float8E4M3Fnuz,
    Float8E4M3B11Fnuz,
    Float8E5M2,
    Float8E5M2Fnuz,
    Float8E8M0,
    BFloat16,
    Float16,
    Float32,
    Float64,
    Complex64,
    Complex128,
    String,
};

/// As NumPy and ml_dtypes spell it.
QString dtypeName(DType dtype);
std::optional<DType> dtypeNamed(const QString& name);
QStringList numericDtypeNames();

/// 0 for strings, which have no fixed size.
int elementSize(DType dtype);
/// How many bits of an element hold its value: what it takes in a format that packs elements.
int elementBits(DType dtype);
/// Bool counts as one.
bool isInteger(DType dtype);
bool isComplex(DType dtype);
/// Whether a float holds every value of the type exactly.
bool fitsFloat(DType dtype);

/// The one dtype decoder: little-endian elements to numbers. A complex element gives its magnitude.
/// T is float, double or long double; the last holds every 64-bit integer exactly.
template <class T>
void decodeElements(DType dtype, const std::byte* elements, std::int64_t count, T* out);

/// Turns big-endian elements into little-endian ones, in place.
void swapByteOrder(DType dtype, std::byte* elements, std::int64_t count);

/// An element's exact value, with the fewest digits: `0.1`, `true`, `1.5-2j`.
QString elementText(DType dtype, const std::byte* element);
/// The same for a value that was decoded from `dtype`, such as a tensor's maximum.
QString valueText(DType dtype, long double value);

} // namespace tensorscope
