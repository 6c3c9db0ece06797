#include "model/inference/Array.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"

#include <algorithm>
#include <cmath>

namespace tensorscope::inference {
namespace {

constexpr float largestExactInteger = 1 << 24;

DType workingType(DType dtype)
{
    if (dtype == DType::Bool || dtype == DType::Int64)
        return dtype;
    return isInteger(dtype) ? DType::Int32 : DType::Float32;
}

Error oversized()
{
    return Error(Text::tr("a size is negative, or past the limit of 2^48 elements"));
}

void requireRoom(const Shape& shape)
{
    if (elementCount(shape) > limits::regionBytes / std::int64_t(sizeof(float)))
        throw Error(Text::tr("a value of shape %1 is past the limit of %2")
                        .arg(shapeText(shape), byteSizeText(limits::regionBytes)));
}

template <class T>
Tensor integerTensor(DType dtype, const Shape& shape, std::span<const float> values)
{
    const auto isExact = [](float value) { return std::abs(value) <= largestExactInteger; };
    if (!std::ranges::all_of(values, isExact))
        throw Error(Text::tr("it holds integers beyond 2^24, which cannot be computed exactly"));
    const auto owner = std::make_shared<const std::vector<T>>(values.begin(), values.end());
    return memoryTensor(dtype, shape, owner, owner->data(), std::ssize(*owner));
}

} // namespace

Array::Array()
    : Array({}, {0.F})
{
}

Array::Array(Shape shape, std::vector<float> values, DType dtype)
    : m_shape(std::move(shape))
    , m_values(std::make_shared<const std::vector<float>>(std::move(values)))
    , m_dtype(workingType(dtype))
{
    if (elementCount(m_shape) != std::ssize(*m_values))
        throw Error(
            Text::tr("%1 values do not fill the shape %2").arg(m_values->size()).arg(shapeText(m_shape)));
}

Array Array::scalar(float value, DType dtype)
{
    return {{}, {value}, dtype};
}

Array Array::ofIntegers(const Integers& values)
{
    return {{std::ssize(values)}, {values.begin(), values.end()}, DType::Int32};
}

Array Array::outline(Shape shape)
{
    Shape known = shape;
    std::ranges::replace(known, unknownSize, 1);
    elementCount(known);

    Array array;
    array.m_shape = std::move(shape);
    array.m_values.reset();
    return array;
}

Array Array::read(const Tensor& tensor, const Task& task)
{
    if (!tensor.isNumeric() || isComplex(tensor.dtype()))
        throw Error(Text::tr("%1 values cannot be computed with").arg(dtypeName(tensor.dtype())));
    requireRoom(tensor.shape());
    return {tensor.shape(), tensor.readAll<float>(task.quiet()), tensor.dtype()};
}

int Array::axis(std::int64_t axis) const
{
    if (axis < -rank() || axis >= rank())
        throw Error(Text::tr("the shape %1 has no axis %2").arg(shapeText(m_shape)).arg(axis));
    return int(axis < 0 ? axis + rank() : axis);
}

std::span<const float> Array::values() const
{
    if (!m_values)
        throw Error(Text::tr("it depends on values that are not known"));
    return *m_values;
}

Integers Array::integers() const
{
    // "To the end" is often written as the largest integer.
    constexpr auto bound = float(limits::elements);
    Integers integers;
    for (const float value : values()) {
        if (std::isnan(value))
            throw Error(Text::tr("an index or a size is NaN"));
        integers.push_back(std::int64_t(std::clamp(value, -bound, bound)));
    }
    return integers;
}

float Array::number() const
{
    requireFit(values().size() == 1, m_shape, {});
    return values().front();
}

std::int64_t Array::integer() const
{
    return scalar(number()).integers().front();
}

Tensor Array::toTensor() const
{
    const std::span<const float> all = values();
    switch (m_dtype) {
    case DType::Bool:
        return integerTensor<std::uint8_t>(m_dtype, m_shape, all);
    case DType::Int32:
        return integerTensor<std::int32_t>(m_dtype, m_shape, all);
    case DType::Int64:
        return integerTensor<std::int64_t>(m_dtype, m_shape, all);
    default:
        return memoryTensor(DType::Float32, m_shape, m_values, all.data(), std::ssize(all));
    }
}

Array Array::withShape(Shape shape) const
{
    if (isOutline())
        return outline(std::move(shape));
    requireFit(elementCount(shape) == std::ssize(*m_values), m_shape, shape);
    Array array = *this;
    array.m_shape = std::move(shape);
    return array;
}

Array Array::withDType(DType dtype) const
{
    Array array = *this;
    array.m_dtype = workingType(dtype);
    return array;
}

std::vector<float> valuesFor(const Shape& shape, float value)
{
    // Loops may still run over the other axes of an empty array.
    Shape spanned = shape;
    std::ranges::replace(spanned, 0, 1);
    requireRoom(spanned);
    std::vector<float> values(elementCount(shape), value);
    return values;
}

std::int64_t sizeProduct(std::span<const std::int64_t> sizes)
{
    std::int64_t product = 1;
    for (const std::int64_t size : sizes)
        product = size == unknownSize ? unknownSize : sizeProduct(product, size);
    return product;
}

std::int64_t sizeProduct(std::int64_t size, std::int64_t factor)
{
    if (factor < 0 || (factor > 0 && size > limits::elements / factor))
        throw oversized();
    return size == unknownSize ? unknownSize : size * factor;
}

std::int64_t sizeSum(std::int64_t size, std::int64_t more)
{
    if (size == unknownSize)
        return unknownSize;
    if (more < -size || more > limits::elements - size)
        throw oversized();
    return size + more;
}

bool sizesAgree(std::int64_t left, std::int64_t right)
{
    return left == right || left == unknownSize || right == unknownSize;
}

bool shapesAgree(const Shape& left, const Shape& right)
{
    return std::ranges::equal(left, right, sizesAgree);
}

void requireFit(bool isTrue, const Shape& left, const Shape& right)
{
    if (!isTrue)
        throw Error(
            Text::tr("the shapes %1 and %2 do not go together").arg(shapeText(left), shapeText(right)));
}

AxisSplit::AxisSplit(const Shape& shape, int axis)
    : outer(sizeProduct(std::span(shape).first(axis)))
    , size(shape[axis])
    , inner(sizeProduct(std::span(shape).subspan(axis + 1)))
{
}

} // namespace tensorscope::inference
