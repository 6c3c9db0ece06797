#include "model/inference/Array.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

namespace tensorscope::inference {
namespace {

Error oversized()
{
    return Error(Text::tr("a size is negative, or past the limit of 2^48 elements"));
}

void requireRoom(const Shape& shape, std::int64_t bytesEach)
{
    // Loops may still run over the other axes of an empty array.
    Shape spanned = shape;
    std::ranges::replace(spanned, 0, 1);
    if (elementCount(spanned) > limits::regionBytes / bytesEach)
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
void readInto(const Tensor& tensor, std::int64_t first, std::int64_t count, T* out)
{
    if constexpr (std::is_floating_point_v<T>) {
        tensor.readValues(first, count, out);
    } else if (elementSize(tensor.dtype()) < int(sizeof(T))) {
        // A double holds every narrower integer.
        std::vector<double> numbers(count);
        tensor.readValues(first, count, numbers.data());
        std::ranges::copy(numbers, out);
    } else {
        tensor.readRun(first, count, reinterpret_cast<std::byte*>(out));
    }
}

template <class T>
Buffer<T> valuesIn(const Tensor& tensor, const Task& task)
{
    constexpr std::int64_t batch = 1 << 22;
    Buffer<T> values(tensor.shape());
    tensor.source()->verify(task);
    for (std::int64_t first = 0; first < tensor.size(); first += batch) {
        task.throwIfStopped();
        readInto(tensor, first, std::min(batch, tensor.size() - first), values.data() + first);
    }
    return values;
}

template <class T>
bool isWorkingType(DType dtype)
{
    return dispatch(dtype, []<class Working>(Working) { return std::is_same_v<Working, T>; });
}

Error wrongWorkingType(DType dtype)
{
    return Error(Text::tr("it is not supported for %1 values").arg(dtypeName(dtype)));
}

} // namespace

template <class T>
Buffer<T>::Buffer(const Shape& shape)
    : m_size(elementCount(shape))
{
    requireRoom(shape, sizeof(T));
    m_values = std::make_unique_for_overwrite<T[]>(m_size);
}

/// In memory, or in a file until they are first needed whole.
class Array::Values {
public:
    Values(std::shared_ptr<const void> owner, const void* data)
        : m_owner(std::move(owner))
        , m_data(data)
    {
    }

    explicit Values(Tensor stored)
        : m_stored(std::move(stored))
    {
    }

    Values(Array untransposed, std::function<Array()> make)
        : m_untransposed(std::move(untransposed))
        , m_make(std::move(make))
    {
    }

    const std::optional<Tensor>& stored() const { return m_stored; }
    const std::optional<Array>& untransposed() const { return m_untransposed; }
    bool isUnread() const { return m_stored && m_data == nullptr; }

    template <class T>
    const T* data() const
    {
        if (m_data == nullptr && (m_stored || m_make)) {
            const std::scoped_lock lock(m_making);
            if (m_data == nullptr) {
                const Array made = m_stored ? read(*m_stored) : m_make();
                m_owner = made.m_values;
                m_data = made.values<T>().data();
            }
        }
        return static_cast<const T*>(m_data.load());
    }

private:
    std::optional<Tensor> m_stored;
    std::optional<Array> m_untransposed;
    std::function<Array()> m_make;
    mutable std::mutex m_making;
    mutable std::shared_ptr<const void> m_owner;
    mutable std::atomic<const void*> m_data = nullptr;
};

Array::Array()
    : Array({}, {0.F})
{
}

template <class T>
Array::Array(Shape shape, std::vector<T> values, DType dtype)
    : m_shape(std::move(shape))
    , m_dtype(dtype)
{
    const auto owner = std::make_shared<std::vector<T>>(std::move(values));
    hold<T>(owner, *owner);
}

template <class T>
Array::Array(Shape shape, Buffer<T> values, DType dtype)
    : m_shape(std::move(shape))
    , m_dtype(dtype)
{
    const std::span<T> all(values.data(), values.size());
    hold(std::shared_ptr<T[]>(std::move(values.m_values)), all);
}

template <class T>
void Array::hold(std::shared_ptr<void> owner, std::span<T> values)
{
    if (!isWorkingType<T>(m_dtype))
        throw wrongWorkingType(m_dtype);
    if (elementCount(m_shape) != std::ssize(values))
        throw Error(
            Text::tr("%1 values do not fill the shape %2").arg(values.size()).arg(shapeText(m_shape)));
    narrow<T>(values, m_dtype);
    m_values = std::make_shared<const Values>(std::move(owner), values.data());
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
    return dispatch(
        dtype, [&]<class T>(T) { return Array(tensor.shape(), valuesIn<T>(tensor, task.quiet()), dtype); });
}

Array Array::stored(const Tensor& tensor, const Task& task)
{
    // A compressed stream cannot be read in parts by several threads.
    constexpr std::int64_t mostReadAtOnce = 4096;
    if (tensor.size() <= mostReadAtOnce || !tensor.source()->hasRandomAccess())
        return read(tensor, task);
    Array array = outline(tensor.shape());
    array.m_dtype = computedType(tensor.dtype());
    array.m_values = std::make_shared<const Values>(tensor);
    return array;
}

bool Array::isStored() const
{
    if (m_items)
        return std::ranges::any_of(*m_items, &Array::isStored);
    return m_values && (m_values->stored() || m_values->untransposed());
}

Array Array::lazyTranspose(std::function<Array()> make) const
{
    Array array = withShape({sizeOf(1), sizeOf(0)});
    array.m_values = std::make_shared<const Values>(*this, std::move(make));
    return array;
}

std::optional<Array> Array::untransposed() const
{
    const std::optional<Array> matrix = m_values ? m_values->untransposed() : std::nullopt;
    if (!matrix || m_shape != Shape{matrix->sizeOf(1), matrix->sizeOf(0)})
        return std::nullopt;
    return cast(*matrix, m_dtype);
}

std::int64_t Array::bytes() const
{
    if (m_items)
        return std::transform_reduce(m_items->begin(), m_items->end(), std::int64_t(0), std::plus(),
                                     std::mem_fn(&Array::bytes));
    return isOutline()
             ? 0
             : elementCount(m_shape) * dispatch(m_dtype, []<class T>(T) { return std::int64_t(sizeof(T)); });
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
    if (!isWorkingType<T>(m_dtype))
        throw wrongWorkingType(m_dtype);
    return {m_values->data<T>(), std::size_t(elementCount(m_shape))};
}

template <class T>
const T* Array::valuesAt(std::int64_t first, std::int64_t count, T* room) const
{
    if (!m_values || !m_values->isUnread() || !isWorkingType<T>(m_dtype))
        return values<T>().data() + first;
    readInto(*m_values->stored(), first, count, room);
    return room;
}

void Array::verify(const Task& task) const
{
    if (m_values && m_values->isUnread())
        m_values->stored()->source()->verify(task.quiet());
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
    requireRoom(shape, sizeof(T));
    return std::vector<T>(elementCount(shape));
}

#define TENSORSCOPE_INSTANTIATE(T)                                                                           \
    template class Buffer<T>;                                                                                \
    template Array::Array(Shape, std::vector<T>, DType);                                                     \
    template Array::Array(Shape, Buffer<T>, DType);                                                          \
    template std::span<const T> Array::values() const;                                                       \
    template const T* Array::valuesAt(std::int64_t, std::int64_t, std::add_pointer_t<T>) const;              \
    template std::vector<T> valuesFor(const Shape&);
TENSORSCOPE_INSTANTIATE(float)
TENSORSCOPE_INSTANTIATE(double)
TENSORSCOPE_INSTANTIATE(std::int64_t)
TENSORSCOPE_INSTANTIATE(std::uint64_t)
#undef TENSORSCOPE_INSTANTIATE

Array cast(const Array& x, DType dtype)
{
    if (x.isOutline() || x.dtype() == dtype)
        return x;
    if (computedType(dtype) != dtype)
        throw Error(Text::tr("a cast to %1 is not supported").arg(dtypeName(dtype)));
    if (dtype == DType::Float32 && !isInteger(x.dtype()) && isWorkingType<float>(x.dtype())) {
        Array widened = x;
        widened.m_dtype = dtype;
        return widened;
    }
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
