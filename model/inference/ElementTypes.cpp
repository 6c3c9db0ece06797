#include "model/inference/ElementTypes.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tensorscope::inference {
namespace {

constexpr DType signedTypes[] = {DType::Int8, DType::Int16, DType::Int32, DType::Int64};
constexpr DType unsignedTypes[] = {DType::Bool, DType::UInt8, DType::UInt16, DType::UInt32, DType::UInt64};
constexpr DType floatTypes[] = {DType::BFloat16, DType::Float16, DType::Float32, DType::Float64};

bool isAmong(std::span<const DType> types, DType dtype)
{
    return std::ranges::find(types, dtype) != types.end();
}

/// Calls `visit(Element())` with the type in which a tensor stores the dtype, whose working type is T.
template <class T, class Visit>
void withElementType(DType dtype, Visit visit)
{
    if constexpr (std::is_same_v<T, float>) {
        if (dtype == DType::Float16)
            return visit(Eigen::half());
        if (dtype == DType::BFloat16)
            return visit(Eigen::bfloat16());
    } else if constexpr (std::is_same_v<T, std::int64_t>) {
        switch (dtype) {
        case DType::Bool:
            return visit(false);
        case DType::Int8:
            return visit(std::int8_t(0));
        case DType::Int16:
            return visit(std::int16_t(0));
        case DType::Int32:
            return visit(std::int32_t(0));
        case DType::UInt8:
            return visit(std::uint8_t(0));
        case DType::UInt16:
            return visit(std::uint16_t(0));
        case DType::UInt32:
            return visit(std::uint32_t(0));
        default:
            break;
        }
    }
    visit(T());
}

} // namespace

DType computedType(DType stored)
{
    if (stored == DType::String || isComplex(stored))
        throw Error(Text::tr("%1 values cannot be computed with").arg(dtypeName(stored)));
    if (isAmong(signedTypes, stored) || isAmong(unsignedTypes, stored) || isAmong(floatTypes, stored))
        return stored;
    return isInteger(stored) ? DType::Int8 : DType::Float32;
}

DType commonType(DType left, DType right)
{
    if (left == right || right == DType::Bool || (!isInteger(left) && isInteger(right)))
        return left;
    if (left == DType::Bool || (isInteger(left) && !isInteger(right)))
        return right;
    if (elementSize(left) < elementSize(right))
        std::swap(left, right);
    const bool isWider = elementSize(left) > elementSize(right);
    if (!isInteger(left))
        return isWider ? left : DType::Float32;
    if (isWider && (isAmong(signedTypes, left) || isAmong(unsignedTypes, right)))
        return left;
    const auto* const wider = std::ranges::find(signedTypes, 2 * elementSize(left), elementSize);
    return wider == std::end(signedTypes) ? DType::Float32 : *wider;
}

DType floatType(DType dtype)
{
    return isInteger(dtype) ? DType::Float32 : dtype;
}

DType fullPrecision(DType dtype)
{
    return dtype == DType::Float64 ? dtype : DType::Float32;
}

template <class T>
void narrow(std::span<T> values, DType dtype)
{
    withElementType<T>(dtype, [&]<class Element>(Element) {
        if constexpr (!std::is_same_v<Element, T>)
            std::ranges::transform(values, values.begin(), [](T value) { return T(Element(value)); });
    });
}

bool fitsInteger(long double number, DType dtype)
{
    const bool isSigned = isAmong(signedTypes, dtype);
    const long double end = std::ldexp(1.L, 8 * elementSize(dtype) - (isSigned ? 1 : 0));
    return std::trunc(number) >= (isSigned ? -end : 0) && number < end;
}

template <class T>
std::vector<std::byte> encoded(std::span<const T> values, DType dtype)
{
    std::vector<std::byte> bytes(values.size() * elementSize(dtype));
    withElementType<T>(dtype, [&]<class Element>(Element) {
        for (std::size_t index = 0; index < values.size(); ++index) {
            const auto element = Element(values[index]);
            std::memcpy(&bytes[index * sizeof element], &element, sizeof element);
        }
    });
    return bytes;
}

template void narrow(std::span<float>, DType);
template void narrow(std::span<double>, DType);
template void narrow(std::span<std::int64_t>, DType);
template void narrow(std::span<std::uint64_t>, DType);
template std::vector<std::byte> encoded(std::span<const float>, DType);
template std::vector<std::byte> encoded(std::span<const double>, DType);
template std::vector<std::byte> encoded(std::span<const std::int64_t>, DType);
template std::vector<std::byte> encoded(std::span<const std::uint64_t>, DType);

} // namespace tensorscope::inference
