#include "model/tensor/Tensor.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/tensor/Gather.h"
#include "model/tensor/Sources.h"

#include <algorithm>

namespace tensorscope {

void TensorSource::readRegion(const Shape& shape, int elementBytes, const Region& region,
                              std::byte* out) const
{
    const FetchRun fetch = [this](std::int64_t first, std::int64_t count, std::byte* run) {
        readRun(first, count, run);
    };
    gatherRegion(region, cStrides(shape), elementBytes, fetch, out);
}

QByteArrayList TensorSource::readStrings() const
{
    throw Error(Text::tr("the tensor holds numbers, not strings"));
}

Tensor::Tensor()
{
    static const Tensor empty = denseTensor(DType::Float32, {0}, ByteRange());
    *this = empty;
}

Tensor::Tensor(DType dtype, Shape shape, std::shared_ptr<const TensorSource> source)
    : m_dtype(dtype)
    , m_shape(std::move(shape))
    , m_size(elementCount(m_shape))
    , m_source(std::move(source))
    , m_storedBytes(m_size * elementSize(dtype))
{
}

QString Tensor::storedType() const
{
    return m_storedType.isEmpty() ? dtypeName(m_dtype) : m_storedType;
}

Tensor Tensor::storedAs(QString type, std::int64_t bytes) const
{
    Tensor copy = *this;
    copy.m_storedType = std::move(type);
    copy.m_storedBytes = bytes;
    return copy;
}

void Tensor::requireRegion(const Region& region, int bytesEach) const
{
    if (!isNumeric())
        throw Error(Text::tr("the tensor holds strings, not numbers"));
    if (!std::ranges::equal(region, m_shape, fitsAxis))
        throw Error(Text::tr("the index lies outside the shape %1").arg(shapeText(m_shape)));
    const std::int64_t bytes = elementCount(shapeOf(region)) * bytesEach;
    if (bytes > limits::regionBytes) {
        const QString cause = Text::tr("%1 of values would be held at once, which is past the limit of %2");
        throw Error(cause.arg(byteSizeText(bytes), byteSizeText(limits::regionBytes)));
    }
}

void Tensor::readRun(std::int64_t first, std::int64_t count, std::byte* out) const
{
    if (!isNumeric())
        throw Error(Text::tr("the tensor holds strings, not numbers"));
    if (!fitsAxis({first, count}, m_size))
        throw Error(Text::tr("the index lies outside the shape %1").arg(shapeText(m_shape)));
    if (count > 0)
        m_source->readRun(first, count, out);
}

std::vector<std::byte> Tensor::readElements(const Region& region) const
{
    requireRegion(region, elementSize(m_dtype));
    std::vector<std::byte> elements(elementCount(shapeOf(region)) * elementSize(m_dtype));
    if (!elements.empty())
        m_source->readRegion(m_shape, elementSize(m_dtype), region, elements.data());
    return elements;
}

QByteArrayList Tensor::readStrings() const
{
    m_source->verify({});
    QByteArrayList strings = m_source->readStrings();
    if (strings.size() != m_size) {
        const QString cause = Text::tr("the tensor is damaged: %1 strings do not fill the shape %2");
        throw Error(cause.arg(strings.size()).arg(shapeText(m_shape)));
    }
    return strings;
}

template <class T>
void Tensor::readValues(std::int64_t first, std::int64_t count, T* out) const
{
    if (m_dtype == dtypeOf<T>())
        return readRun(first, count, reinterpret_cast<std::byte*>(out));

    constexpr std::int64_t batch = 1 << 16;
    const auto elements =
        std::make_unique_for_overwrite<std::byte[]>(std::min(batch, count) * elementSize(m_dtype));
    for (std::int64_t done = 0; done < count; done += batch) {
        const std::int64_t size = std::min(batch, count - done);
        readRun(first + done, size, elements.get());
        decodeElements(m_dtype, elements.get(), size, out + done);
    }
}

template <class T>
std::vector<T> Tensor::readValues(const Region& region) const
{
    requireRegion(region, sizeof(T));
    std::vector<T> values(elementCount(shapeOf(region)));
    if (values.empty())
        return values;
    if (m_dtype == dtypeOf<T>())
        m_source->readRegion(m_shape, sizeof(T), region, reinterpret_cast<std::byte*>(values.data()));
    else
        decodeElements(m_dtype, readElements(region).data(), std::ssize(values), values.data());
    return values;
}

template <class T>
std::vector<T> Tensor::readAll(const Task& task) const
{
    requireRegion(wholeRegion(m_shape), sizeof(T));
    m_source->verify(task);
    std::vector<T> values(m_size);
    constexpr std::int64_t batch = 1 << 22;
    for (std::int64_t first = 0; first < m_size; first += batch) {
        task.throwIfStopped();
        readValues(first, std::min(batch, m_size - first), values.data() + first);
    }
    return values;
}

QString Tensor::textAt(const Shape& index) const
{
    Region region;
    for (const std::int64_t position : index)
        region.push_back({position, 1});
    if (isNumeric())
        return elementText(m_dtype, readElements(region).data());
    return QString::fromUtf8(regionOf(*this, region).readStrings().front());
}

template void Tensor::readValues(std::int64_t, std::int64_t, float*) const;
template void Tensor::readValues(std::int64_t, std::int64_t, double*) const;
template void Tensor::readValues(std::int64_t, std::int64_t, long double*) const;
template std::vector<float> Tensor::readValues(const Region&) const;
template std::vector<double> Tensor::readValues(const Region&) const;
template std::vector<long double> Tensor::readValues(const Region&) const;
template std::vector<float> Tensor::readAll(const Task&) const;
template std::vector<double> Tensor::readAll(const Task&) const;
template std::vector<long double> Tensor::readAll(const Task&) const;

} // namespace tensorscope
