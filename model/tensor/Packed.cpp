#include "model/tensor/Packed.h"

#include "model/tensor/Sources.h"

namespace tensorscope {
namespace {

class PackedSource : public TensorSource {
public:
    PackedSource(Tensor bytes, int bits)
        : m_bytes(std::move(bytes))
        , m_bits(bits)
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        const std::int64_t firstBit = first * m_bits % 8;
        std::vector<std::byte> bytes((firstBit + count * m_bits + 7) / 8);
        m_bytes.readRun(first * m_bits / 8, std::ssize(bytes), bytes.data());
        const auto mask = std::byte((1 << m_bits) - 1);
        for (std::int64_t index = 0; index < count; ++index) {
            const std::int64_t bit = firstBit + index * m_bits;
            out[index] = (bytes[bit / 8] >> (bit % 8)) & mask;
        }
    }

    bool hasRandomAccess() const override { return m_bytes.source()->hasRandomAccess(); }
    void verify(const Task& task) const override { m_bytes.source()->verify(task); }

private:
    Tensor m_bytes;
    int m_bits;
};

} // namespace

std::int64_t packedBytes(DType dtype, const Shape& shape)
{
    return (elementCount(shape) * elementBits(dtype) + 7) / 8;
}

Tensor unpacked(const Tensor& bytes, DType dtype, Shape shape)
{
    const std::int64_t needed = packedBytes(dtype, shape);
    if (elementSize(bytes.dtype()) != 1 || bytes.size() < needed)
        throw Error(Text::tr("%1 bytes do not fill the shape %2").arg(bytes.size()).arg(shapeText(shape)));
    const Tensor tensor(dtype, std::move(shape), std::make_shared<PackedSource>(bytes, elementBits(dtype)));
    return tensor.storedAs({}, needed);
}

Tensor packedTensor(DType dtype, Shape shape, const ByteRange& bytes)
{
    if (elementBits(dtype) >= 8)
        return denseTensor(dtype, std::move(shape), bytes);
    const Tensor whole = denseTensor(DType::UInt8, {packedBytes(dtype, shape)}, bytes);
    return unpacked(whole, dtype, std::move(shape));
}

} // namespace tensorscope
