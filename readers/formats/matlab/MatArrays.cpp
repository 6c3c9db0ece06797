#include "readers/formats/matlab/MatArrays.h"

#include "model/core/Numbers.h"
#include "model/tensor/Pages.h"
#include "model/tensor/Sources.h"
#include "readers/formats/weights/Conventions.h"

#include <cstring>
#include <numeric>

namespace tensorscope::matlab {
namespace {

constexpr std::size_t mostArrays = 200'000;

/// The stored numbers as those of their class, with real and imaginary parts side by side.
class ClassSource : public TensorSource {
public:
    ClassSource(DType dtype, std::vector<Tensor> parts)
        : m_dtype(dtype)
        , m_parts(std::move(parts))
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        const int size = elementSize(m_dtype);
        const int partSize = size / int(m_parts.size());
        std::vector<double> values(count);
        for (const Tensor& part : m_parts) {
            part.readValues(first, count, values.data());
            for (std::int64_t index = 0; index < count; ++index) {
                const std::uint64_t bits = bitsOf(values[index], partSize);
                std::memcpy(out + index * size, &bits, partSize);
            }
            out += partSize;
        }
    }

    bool hasRandomAccess() const override { return m_parts.front().source()->hasRandomAccess(); }

    void verify(const Task& task) const override
    {
        for (const Tensor& part : m_parts)
            part.source()->verify(task);
    }

private:
    std::uint64_t bitsOf(double value, int size) const
    {
        if (m_dtype == DType::Bool)
            return std::uint64_t(value != 0);
        if (!isInteger(m_dtype))
            return size == 4 ? std::bit_cast<std::uint32_t>(float(value))
                             : std::bit_cast<std::uint64_t>(value);
        if (!(std::abs(value) <= 0x1p53))
            throw Error(Text::tr("the file is damaged: an array holds numbers that its class cannot"));
        return std::uint64_t(std::int64_t(value));
    }

    DType m_dtype;
    std::vector<Tensor> m_parts;
};

Tensor inMemory(const Tensor& tensor, const Task& task)
{
    const std::int64_t size = elementSize(tensor.dtype());
    if (tensor.size() * size > limits::inflatedBytes) {
        throw Error(Text::tr("a compressed matrix is inflated whole, and this is past the limit of %1")
                        .arg(byteSizeText(limits::inflatedBytes)));
    }
    tensor.source()->verify(task);
    const auto bytes = std::make_shared<std::vector<std::byte>>(tensor.size() * size);
    constexpr std::int64_t batch = 1 << 20;
    for (std::int64_t first = 0; first < tensor.size(); first += batch) {
        task.throwIfStopped();
        tensor.readRun(first, std::min(batch, tensor.size() - first), bytes->data() + first * size);
    }
    return memoryTensor(tensor.dtype(), tensor.shape(), bytes, bytes->data(), tensor.size());
}

Tensor inRowOrder(const Tensor& stored, const Shape& shape, const QString& path)
{
    if (stored.size() == 0 || std::ranges::count(shape, 1) + 1 >= std::ssize(shape))
        return reshaped(stored, shape);
    Tensor reversed = reshaped(stored, Shape(shape.rbegin(), shape.rend()));
    // Each page of rows would inflate all of the columns again.
    if (!stored.source()->hasRandomAccess() && stored.size() * elementSize(stored.dtype()) > viewPageBytes) {
        reversed = deferredTensor(reversed.dtype(), reversed.shape(), path,
                                  [reversed](const Task& task) { return inMemory(reversed, task); });
    }
    std::vector<int> axes(shape.size());
    std::iota(axes.rbegin(), axes.rend(), 0);
    return paged(transposed(reversed, axes));
}

} // namespace

Contents::Contents(Task task)
    : m_task(std::move(task))
{
}

void Contents::enter(const QString& name, int depth)
{
    m_task.throwIfStopped();
    m_spent += limits::valuesPerTensor + name.size() / 4;
    if (depth > limits::nesting)
        throw Error(Text::tr("it is nested past the limit of %1 levels").arg(limits::nesting));
    if (m_spent > limits::expandedValues)
        throw Error(Text::tr("the file expands past the limit of %1 values")
                        .arg(groupedText(limits::expandedValues)));
    if (catalog.tensors.size() >= mostArrays)
        throw Error(Text::tr("the file is past the limit of %1 arrays").arg(groupedText(mostArrays)));
}

bool Contents::isFull() const
{
    return m_spent > limits::expandedValues || catalog.tensors.size() >= mostArrays;
}

void Contents::addArray(const QString& name, const StoredArray& array, const QString& path)
{
    const std::int64_t count = elementCount(array.shape);
    std::vector parts{array.real};
    if (array.imaginary)
        parts.push_back(*array.imaginary);
    std::int64_t bytes = 0;
    for (const Tensor& part : parts) {
        if (part.size() != count || !part.isNumeric())
            throw Error(
                Text::tr("%1 values do not fill the shape %2").arg(part.size()).arg(shapeText(array.shape)));
        bytes += part.storedBytes();
    }
    const DType dtype = dtypeOfArray(array.dtype, array.imaginary.has_value());
    const Tensor stored = dtype == array.real.dtype()
                            ? array.real
                            : Tensor(dtype, {count}, std::make_shared<ClassSource>(dtype, std::move(parts)));
    // Old releases cut fields' names short, and so made some equal.
    const int uses = ++m_uses[name];
    const QString distinct = uses == 1 ? name : name + " (" + QString::number(uses) + ')';
    catalog.tensors.push_back({distinct, inRowOrder(stored, array.shape, path).storedAs({}, bytes)});
}

void Contents::addText(const QString& name, const Shape& shape,
                       const std::function<QString()>& readCharacters)
{
    if (!hasRoomForMetadata(catalog))
        return;
    const std::int64_t count = elementCount(shape);
    if (count > mostCharacters)
        return addMetadata(name, Text::tr("(%1 characters)").arg(groupedText(count)));
    const QString characters = count == 0 ? QString() : readCharacters();
    const std::int64_t rows = characters.size() == count && count > 0 && !shape.empty() ? shape.front() : 1;
    QStringList lines(rows);
    for (qsizetype index = 0; index < characters.size(); ++index)
        lines[index % rows] += characters[index];
    addMetadata(name, lines.join('\n'));
}

void Contents::addUnread(const QString& name, const QString& what)
{
    addMetadata(name, Text::tr("(%1, which is not read)").arg(what));
}

void Contents::addMetadata(const QString& name, const QString& text)
{
    if (hasRoomForMetadata(catalog))
        catalog.metadata[name] = text;
}

DType dtypeOfArray(DType ofClass, bool isComplex)
{
    return !isComplex ? ofClass : ofClass == DType::Float32 ? DType::Complex64 : DType::Complex128;
}

QString charactersOf(const Tensor& codes)
{
    std::vector<float> values(std::min(codes.size(), 2 * mostCharacters));
    codes.readValues(0, std::ssize(values), values.data());
    QString text;
    for (const float value : values)
        text += value >= 0 && value <= float(QChar::LastValidCodePoint)
                  ? QChar::fromUcs4(char32_t(value))
                  : QChar::fromUcs4(QChar::ReplacementCharacter);
    return text;
}

} // namespace tensorscope::matlab
