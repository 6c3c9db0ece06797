#include "model/tensor/Sources.h"

#include "model/core/Lazy.h"
#include "model/core/Limits.h"
#include "model/tensor/Checksum.h"
#include "model/tensor/Gather.h"
#include "model/tensor/Pieces.h"

#include <cstring>
#include <numeric>

namespace tensorscope {
namespace {

/// A strided view of a flat sequence of elements, which may be a file's bytes or another tensor.
class StridedSource : public TensorSource {
public:
    StridedSource(Shape shape, Shape strides, std::int64_t origin, int elementBytes,
                  std::shared_ptr<const TensorSource> flat)
        : m_shape(std::move(shape))
        , m_strides(std::move(strides))
        , m_origin(origin)
        , m_elementBytes(elementBytes)
        , m_flat(std::move(flat))
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        for (const Region& region : regionsOfRun(m_shape, first, count)) {
            readRegion(m_shape, m_elementBytes, region, out);
            out += elementCount(shapeOf(region)) * m_elementBytes;
        }
    }

    void readRegion(const Shape& shape, int elementBytes, const Region& region, std::byte* out) const override
    {
        if (shape != m_shape)
            return TensorSource::readRegion(shape, elementBytes, region, out);
        const FetchRun fetch = [this](std::int64_t first, std::int64_t count, std::byte* run) {
            m_flat->readRun(m_origin + first, count, run);
        };
        gatherRegion(region, m_strides, elementBytes, fetch, out);
    }

    QByteArrayList readStrings() const override
    {
        const QByteArrayList all = m_flat->readStrings();
        const std::int64_t count = elementCount(m_shape);
        QByteArrayList picked;
        for (std::int64_t element = 0; element < count; ++element) {
            const Shape index = unravel(element, m_shape);
            picked << all.value(std::inner_product(index.begin(), index.end(), m_strides.begin(), m_origin));
        }
        return picked;
    }

    bool hasRandomAccess() const override { return m_flat->hasRandomAccess(); }
    void verify(const Task& task) const override { m_flat->verify(task); }

private:
    Shape m_shape;
    Shape m_strides;
    std::int64_t m_origin;
    int m_elementBytes;
    std::shared_ptr<const TensorSource> m_flat;
};

class DenseSource : public TensorSource {
public:
    DenseSource(DType dtype, ByteRange bytes, std::endian order)
        : m_dtype(dtype)
        , m_bytes(std::move(bytes))
        , m_order(order)
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        m_bytes.read(first * elementSize(m_dtype), count * elementSize(m_dtype), out);
        if (m_order == std::endian::big)
            swapByteOrder(m_dtype, out, count);
    }

    bool hasRandomAccess() const override { return m_bytes.hasRandomAccess(); }

private:
    DType m_dtype;
    ByteRange m_bytes;
    std::endian m_order;
};

class MemorySource : public TensorSource {
public:
    MemorySource(std::shared_ptr<const void> owner, const void* elements, int elementBytes)
        : m_owner(std::move(owner))
        , m_elements(static_cast<const std::byte*>(elements))
        , m_elementBytes(elementBytes)
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        std::memcpy(out, m_elements + first * m_elementBytes, count * m_elementBytes);
    }

private:
    std::shared_ptr<const void> m_owner;
    const std::byte* m_elements;
    int m_elementBytes;
};

class StringSource : public TensorSource {
public:
    explicit StringSource(QByteArrayList strings)
        : m_strings(std::move(strings))
    {
    }

    void readRun(std::int64_t, std::int64_t, std::byte*) const override
    {
        throw Error(Text::tr("the tensor holds strings, not numbers"));
    }

    QByteArrayList readStrings() const override { return m_strings; }

private:
    QByteArrayList m_strings;
};

class DeferredSource : public TensorSource {
public:
    explicit DeferredSource(std::function<Tensor(const Task&)> make)
        : m_tensor(std::move(make))
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        m_tensor.get({})->readRun(first, count, out);
    }

    QByteArrayList readStrings() const override { return m_tensor.get({})->readStrings(); }
    void verify(const Task& task) const override { m_tensor.get(task)->source()->verify(task); }

private:
    Lazy<Tensor> m_tensor;
};

class CheckedSource : public TensorSource {
public:
    CheckedSource(std::shared_ptr<const TensorSource> inner, ChecksumCheck check)
        : m_inner(std::move(inner))
        , m_check(untilPassed(std::move(check)))
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        m_inner->readRun(first, count, out);
    }

    void readRegion(const Shape& shape, int elementBytes, const Region& region, std::byte* out) const override
    {
        m_inner->readRegion(shape, elementBytes, region, out);
    }

    QByteArrayList readStrings() const override { return m_inner->readStrings(); }
    bool hasRandomAccess() const override { return m_inner->hasRandomAccess(); }

    void verify(const Task& task) const override
    {
        m_inner->verify(task);
        m_check(task);
    }

private:
    std::shared_ptr<const TensorSource> m_inner;
    ChecksumCheck m_check;
};

/// How many stored elements the strides span.
std::int64_t stridedReach(const Shape& shape, const Shape& strides)
{
    if (strides.size() != shape.size())
        throw Error(Text::tr("the tensor is damaged: its strides do not match its shape"));
    if (elementCount(shape) == 0)
        return 0;
    std::int64_t reach = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::int64_t last = shape[axis] - 1;
        if (last > 0 && (strides[axis] < 0 || strides[axis] > limits::elements / last))
            throw Error(Text::tr("the tensor is damaged: its strides are %1").arg(shapeText(strides)));
        reach += last * strides[axis];
    }
    return reach;
}

Tensor stridedView(const Tensor& flat, const Shape& shape, Shape strides, std::int64_t origin)
{
    const int size = elementSize(flat.dtype());
    return {flat.dtype(), shape,
            std::make_shared<StridedSource>(shape, std::move(strides), origin, size, flat.source())};
}

} // namespace

Tensor denseTensor(DType dtype, Shape shape, const ByteRange& bytes, std::endian order)
{
    ByteRange elements = bytes.slice(0, elementCount(shape) * elementSize(dtype));
    return {dtype, std::move(shape), std::make_shared<DenseSource>(dtype, std::move(elements), order)};
}

Tensor stridedTensor(DType dtype, Shape shape, Shape strides, const ByteRange& bytes, std::endian order)
{
    if (strides == cStrides(shape))
        return denseTensor(dtype, std::move(shape), bytes, order);
    const Tensor flat = denseTensor(dtype, {stridedReach(shape, strides)}, bytes, order);
    return stridedView(flat, shape, std::move(strides), 0);
}

Tensor stringTensor(Shape shape, QByteArrayList strings)
{
    std::int64_t bytes = 0;
    for (const QByteArray& string : std::as_const(strings))
        bytes += string.size();
    const Tensor tensor(DType::String, std::move(shape), std::make_shared<StringSource>(std::move(strings)));
    return tensor.storedAs({}, bytes);
}

Tensor deferredTensor(DType dtype, Shape shape, const QString& path, std::function<Tensor(const Task&)> make)
{
    auto checked = [dtype, path, size = elementCount(shape), make = std::move(make)](const Task& task) {
        Tensor tensor = withErrorPath(path, [&] { return make(task); });
        if (tensor.dtype() != dtype || tensor.size() != size)
            throw Error(Text::tr("the tensor is damaged: its values do not match its description"), path);
        return tensor;
    };
    return {dtype, std::move(shape), std::make_shared<DeferredSource>(std::move(checked))};
}

Tensor unreadableTensor(DType dtype, Shape shape, const Error& error)
{
    return deferredTensor(dtype, std::move(shape), error.path(),
                          [error](const Task&) -> Tensor { throw Error(error); });
}

Tensor withChecksum(const Tensor& tensor, std::function<void(const Task&)> check)
{
    const Tensor checked(tensor.dtype(), tensor.shape(),
                         std::make_shared<CheckedSource>(tensor.source(), std::move(check)));
    return checked.storedAs(tensor.storedType(), tensor.storedBytes());
}

Tensor regionOf(const Tensor& tensor, const Region& region)
{
    if (region == wholeRegion(tensor.shape()))
        return tensor;
    Shape strides = cStrides(tensor.shape());
    if (region.size() != strides.size())
        throw Error(Text::tr("the index lies outside the shape %1").arg(shapeText(tensor.shape())));
    std::int64_t origin = 0;
    for (std::size_t axis = 0; axis < region.size(); ++axis) {
        if (!fitsAxis(region[axis], tensor.shape()[axis]))
            throw Error(Text::tr("the index lies outside the shape %1").arg(shapeText(tensor.shape())));
        origin += region[axis].start * strides[axis];
        strides[axis] *= region[axis].count > 1 ? region[axis].step : 1;
    }
    if (std::optional<Tensor> pieced = piecedRegion(tensor, region))
        return std::move(*pieced);
    return stridedView(tensor, shapeOf(region), std::move(strides), origin);
}

Tensor reshaped(const Tensor& tensor, Shape shape)
{
    if (elementCount(shape) != tensor.size())
        throw Error(Text::tr("%1 cannot be reshaped to %2").arg(shapeText(tensor.shape()), shapeText(shape)));
    const Tensor view(tensor.dtype(), std::move(shape), tensor.source());
    return view.storedAs(tensor.storedType(), tensor.storedBytes());
}

Tensor transposed(const Tensor& tensor, const std::vector<int>& axes)
{
    const Shape oldStrides = cStrides(tensor.shape());
    Shape shape;
    Shape strides;
    for (const int axis : axes) {
        shape.push_back(tensor.shape().at(axis));
        strides.push_back(oldStrides.at(axis));
    }
    return stridedView(tensor, shape, std::move(strides), 0)
        .storedAs(tensor.storedType(), tensor.storedBytes());
}

Tensor memoryTensor(DType dtype, Shape shape, std::shared_ptr<const void> owner, const void* elements,
                    std::int64_t count)
{
    if (count != elementCount(shape))
        throw Error(Text::tr("%1 values do not fill the shape %2").arg(count).arg(shapeText(shape)));
    return {dtype, std::move(shape),
            std::make_shared<MemorySource>(std::move(owner), elements, elementSize(dtype))};
}

} // namespace tensorscope
