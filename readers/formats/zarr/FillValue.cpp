#include "readers/formats/zarr/ArrayDescription.h"

#include <cmath>
#include <numeric>

namespace tensorscope::zarr {
namespace {

Error damagedFill()
{
    return Error(Text::tr("the array's \"%1\" is damaged").arg("fill_value"));
}

template <class T>
QByteArray lowBytes(T value, int count = sizeof(T))
{
    return QByteArray(reinterpret_cast<const char*>(&value), count);
}

double fillNumber(const Json& value)
{
    if (value.is_number())
        return value.get<double>();
    const QString word = textOf(value);
    if (word == u"NaN")
        return std::numeric_limits<double>::quiet_NaN();
    if (word != u"Infinity" && word != u"-Infinity")
        throw damagedFill();
    return std::numeric_limits<double>::infinity() * (word.startsWith('-') ? -1 : 1);
}

/// There is a decoder for every small float, and no encoder, so all of its values are tried.
QByteArray nearestSmallFloat(DType dtype, double number)
{
    const int size = elementSize(dtype);
    std::vector<std::byte> patterns;
    for (int pattern = 0; pattern < 1 << elementBits(dtype); ++pattern) {
        for (int byte = 0; byte < size; ++byte)
            patterns.push_back(std::byte(pattern >> (8 * byte)));
    }
    std::vector<double> values(patterns.size() / size);
    decodeElements(dtype, patterns.data(), std::ssize(values), values.data());
    const auto distance = [number](const double& value) {
        if (value == number || (std::isnan(value) && std::isnan(number)))
            return 0.0;
        return std::isfinite(value - number) ? std::abs(value - number) : std::numeric_limits<double>::max();
    };
    return lowBytes(std::ranges::min_element(values, {}, distance) - values.begin(), size);
}

} // namespace

QByteArray fillElement(DType dtype, const Json& value)
{
    const int size = elementSize(dtype);
    if (value.is_null() || value == 0)
        return QByteArray(size, 0);
    if (isComplex(dtype)) {
        const DType half = dtype == DType::Complex64 ? DType::Float32 : DType::Float64;
        if (!value.is_array() || value.size() != 2)
            throw damagedFill();
        return fillElement(half, value[0]) + fillElement(half, value[1]);
    }
    if (const QString text = textOf(value); text.startsWith(u"0x"))
        return lowBytes(text.toULongLong(nullptr, 16), size);
    if (isInteger(dtype)) {
        if (value.is_boolean())
            return lowBytes(std::int64_t(value.get<bool>()), size);
        if (value.is_number_integer())
            return lowBytes(value.get<std::uint64_t>(), size);
        if (!value.is_number() || !(std::abs(value.get<double>()) < 0x1p63))
            throw damagedFill();
        return lowBytes(std::int64_t(value.get<double>()), size);
    }
    if (dtype == DType::Float64)
        return lowBytes(fillNumber(value));
    return dtype == DType::Float32 ? lowBytes(float(fillNumber(value)))
                                   : nearestSmallFloat(dtype, fillNumber(value));
}

} // namespace tensorscope::zarr
