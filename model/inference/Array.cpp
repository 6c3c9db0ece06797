#include "model/inference/Array.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"

#include <algorithm>
#include <cmath>

namespace tensorscope::inference {
namespace {

Error oversized()
{
    return Error(Text::tr("a size is negative, or past the limit of 2^48 elements"));
}

void requireRoom(const Shape& shape, std::int64_t bytesEach)
{
    if (elementCount(shape) > limits::regionBytes / bytesEach)
        throw Error(Text::tr("a value of shape %1 is past the limit of %2")
                        .arg(shapeText(shape), byteSizeText(limits::regionBytes)));
}

Error outsideRange(long double number, DType dtype)
{
    const QString text =
        number == std::trunc(number) ? valueText(DType::Int64, number) : exactText(double(number));
    return Error(Text::tr("%1 lies outside the range of %2").arg(text, dtypeName(dtype)));
}

template <class To, class From>
std::vector<To> converted(const Shape& shape, std::span<const From> values, DType dtype)
{
    std::vector<To> results = valuesFor<To>(shape);
    std::ranges::transform(values, results.begin(), [&](From value) {
        if constexpr (std::is_integral_v<To> && !std::is_integral_v<From>) {
            if (dtype == DType::Bool)
                return To(value != 0);
            if (!fitsInteger(value, dtype))
                throw outsideRange(value, dtype);
        }
        return To(value);
    });
    return results;
}

template <class T>
std::vector<T> valuesIn(const Tensor& tensor, const Task& task)
{
    if constexpr (std::is_floating_point_v<T>) {
        return tensor.readAll<T>(task);
    } else {
        // A double holds every narrower integer.
        if (elementSize(tensor.dtype()) < int(sizeof(T))) {
            const std::vector<double> numbers = tensor.readAll<double>(task);
            return {numbers.begin(), numbers.end()};
        }
        tensor.source()->verify(task);
        std::vector<T> values(tensor.size());
        if (!values.empty())
            tensor.readRun(0, tensor.size(), reinterpret_cast<std::byte*>(values.data()));
        return values;
    }
}

Error wrongWorkingType(DType dtype)
{
    return Error(Text::tr("it is not supported for %1 values").arg(dtypeName(dtype)));
}

} // namespace

Array::Array()
    : Array({}, {0.F})
{
}

template <class T>
Array::Array(Shape shape, std::vector<T> values, DType dtype)
    : m_shape(std::move(shape))
    , m_dtype(dtype)
{
    if (!dispatch(dtype, []<class Working>(Working) { return std::is_same_v<Working, T>; }))
        throw wrongWorkingType(dtype);
    if (elementCount(m_shape) != std::ssize(values))
        throw Error(
            Text::tr("%1 values do not fill the shape %2").arg(values.size()).arg(shapeText(m_shape)));
    narrow<T>(values, dtype);
    m_values = std::make_shared<const Values>(std::move(values));
}

Array Array::scalar(long double number, DType dtype)
{
    return dispatch(dtype, [&]<class T>(T) {
        return Array({}, converted<T, long double>({}, {&number, 1}, dtype), dtype);
    });
}

Array Array::ofIntegers(const Integers& values)
{
    return {{std::ssize(values)}, values, DType::Int64};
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

Array Array::sequence(Arrays items)
{
    Array array = outline({});
    array.m_items = std::make_shared<const Arrays>(std::move(items));
    return array;
}

const Arrays& Array::items() const
{
    if (!m_items)
        throw Error(Text::tr("it takes a sequence, but was given a tensor"));
    return *m_items;
}

Array Array::read(const Tensor& tensor, const Task& task)
{
    const DType dtype = computedType(tensor.dtype());
    return dispatch(dtype, [&]<class T>(T) {
        requireRoom(tensor.shape(), sizeof(T));
        return Array(tensor.shape(), valuesIn<T>(tensor, task.quiet()), dtype);
    });
}

Array Array::stored(const Tensor& tensor, const Task& task)
{
    return read(tensor, task);
}

int Array::axis(std::int64_t axis) const
{
    if (axis < -rank() || axis >= rank())
        throw Error(Text::tr("the shape %1 has no axis %2").arg(shapeText(m_shape)).arg(axis));
    return int(axis < 0 ? axis + rank() : axis);
}

template <class T>
std::span<const T> Array::values() const
{
    if (m_items)
        throw Error(Text::tr("the value is a sequence of tensors, and not one tensor"));
    if (!m_values)
        throw Error(Text::tr("it depends on values that are not known"));
    if (const auto* const values = std::get_if<std::vector<T>>(m_values.get()))
        return *values;
    throw wrongWorkingType(m_dtype);
}

Integers Array::integers() const
{
    // "To the end" is often written as the largest integer.
    constexpr auto bound = double(limits::elements);
    Integers integers;
    dispatch(m_dtype, [&]<class T>(T) {
        for (const T value : values<T>()) {
            if (std::isnan(double(value)))
                throw Error(Text::tr("an index or a size is NaN"));
            integers.push_back(std::int64_t(std::clamp(double(value), -bound, bound)));
        }
    });
    return integers;
}

long double Array::number() const
{
    return dispatch(m_dtype, [&]<class T>(T) -> long double {
        requireFit(values<T>().size() == 1, m_shape, {});
        return values<T>().front();
    });
}

std::int64_t Array::integer() const
{
    return scalar(number(), DType::Float64).integers().front();
}

Tensor Array::toTensor() const
{
    return dispatch(m_dtype, [&]<class T>(T) {
        const std::span<const T> all = values<T>();
        if (elementSize(m_dtype) == int(sizeof(T)))
            return memoryTensor(m_dtype, m_shape, m_values, all.data(), std::ssize(all));
        const auto bytes = std::make_shared<const std::vector<std::byte>>(encoded(all, m_dtype));
        return memoryTensor(m_dtype, m_shape, bytes, bytes->data(), std::ssize(all));
    });
}

Array Array::withShape(Shape shape) const
{
    if (isOutline())
        return outline(std::move(shape));
    requireFit(elementCount(shape) == elementCount(m_shape), m_shape, shape);
    Array array = *this;
    array.m_shape = std::move(shape);
    return array;
}

template <class T>
std::vector<T> valuesFor(const Shape& shape)
{
    // Loops may still run over the other axes of an empty array.
    Shape spanned = shape;
    std::ranges::replace(spanned, 0, 1);
    requireRoom(spanned, sizeof(T));
    return std::vector<T>(elementCount(shape));
}

template Array::Array(Shape, std::vector<float>, DType);
template Array::Array(Shape, std::vector<double>, DType);
template Array::Array(Shape, std::vector<std::int64_t>, DType);
template Array::Array(Shape, std::vector<std::uint64_t>, DType);
template std::span<const float> Array::values() const;
template std::span<const double> Array::values() const;
template std::span<const std::int64_t> Array::values() const;
template std::span<const std::uint64_t> Array::values() const;
template std::vector<float> valuesFor(const Shape&);
template std::vector<double> valuesFor(const Shape&);
template std::vector<std::int64_t> valuesFor(const Shape&);
template std::vector<std::uint64_t> valuesFor(const Shape&);

Array cast(const Array& x, DType dtype)
{
    if (x.isOutline() || x.dtype() == dtype)
        return x;
    if (computedType(dtype) != dtype)
        throw Error(Text::tr("a cast to %1 is not supported").arg(dtypeName(dtype)));
    return dispatch(x.dtype(), [&]<class From>(From) {
        return dispatch(dtype, [&]<class To>(To) {
            return Array(x.shape(), converted<To>(x.shape(), x.values<From>(), dtype), dtype);
        });
    });
}

Arrays promoted(Arrays arrays)
{
    if (std::ranges::any_of(arrays, &Array::isOutline))
        return arrays;
    DType dtype = DType::Bool;
    for (const Array& array : arrays)
        dtype = commonType(dtype, array.dtype());
    for (Array& array : arrays)
        array = cast(array, dtype);
    return arrays;
}

Array scalarFor(const Array& x, double number)
{
    const bool fits =
        number == std::trunc(number) && x.dtype() != DType::Bool && fitsInteger(number, x.dtype());
    return Array::scalar(number, fits ? x.dtype() : floatType(x.dtype()));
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
