#include "readers/formats/python/TorchSources.h"

#include "model/core/Lazy.h"

#include <cstring>

namespace tensorscope {
namespace {

class AffineSource : public TensorSource {
public:
    AffineSource(Tensor integers, const Tensor& scales, const Tensor& zeros, std::int64_t stride)
        : m_integers(std::move(integers))
        , m_scales([scales](const Task& task) { return scales.readAll<double>(task); })
        , m_zeros([zeros](const Task& task) { return zeros.readAll<double>(task); })
        , m_stride(stride)
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        const auto scales = m_scales.get({});
        const auto zeros = m_zeros.get({});
        std::vector<double> integers(count);
        m_integers.readValues(first, count, integers.data());
        for (std::int64_t index = 0; index < count; ++index) {
            const std::size_t channel = (first + index) / m_stride % scales->size();
            const float value = float(integers[index] - (*zeros)[channel]) * float((*scales)[channel]);
            std::memcpy(out + index * sizeof value, &value, sizeof value);
        }
    }

    bool hasRandomAccess() const override { return m_integers.source()->hasRandomAccess(); }
    void verify(const Task& task) const override { m_integers.source()->verify(task); }

private:
    Tensor m_integers;
    Lazy<std::vector<double>> m_scales;
    Lazy<std::vector<double>> m_zeros;
    std::int64_t m_stride;
};

class SignSource : public TensorSource {
public:
    SignSource(Tensor stored, bool flipsReal, bool flipsImaginary)
        : m_stored(std::move(stored))
        , m_flipsReal(flipsReal)
        , m_flipsImaginary(flipsImaginary)
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        m_stored.readRun(first, count, out);
        const int size = elementSize(m_stored.dtype());
        const int partSize = isComplex(m_stored.dtype()) ? size / 2 : size;
        for (std::byte* element = out; element != out + count * size; element += size) {
            if (m_flipsReal)
                negate(element, partSize);
            if (m_flipsImaginary)
                negate(element + partSize, partSize);
        }
    }

    bool hasRandomAccess() const override { return m_stored.source()->hasRandomAccess(); }
    void verify(const Task& task) const override { m_stored.source()->verify(task); }

private:
    void negate(std::byte* number, int size) const
    {
        std::uint64_t bits = 0;
        std::memcpy(&bits, number, size);
        bits = isInteger(m_stored.dtype()) ? 0 - bits : bits ^ (std::uint64_t(1) << (8 * size - 1));
        std::memcpy(number, &bits, size);
    }

    Tensor m_stored;
    bool m_flipsReal;
    bool m_flipsImaginary;
};

} // namespace

Tensor affineTensor(const Tensor& integers, const Tensor& scales, const Tensor& zeros, std::int64_t stride)
{
    return {DType::Float32, integers.shape(),
            std::make_shared<AffineSource>(integers, scales, zeros, stride)};
}

Tensor withSigns(const Tensor& stored, bool isNegated, bool isConjugated)
{
    const DType dtype = stored.dtype();
    const bool flipsImaginary = isComplex(dtype) && isNegated != isConjugated;
    if (!isNegated && !flipsImaginary)
        return stored;
    if (dtype == DType::Bool || (!isInteger(dtype) && elementSize(dtype) == 1))
        throw Error(
            Text::tr("it is a negated view, which PyTorch has not defined for %1").arg(dtypeName(dtype)));
    return {dtype, stored.shape(), std::make_shared<SignSource>(stored, isNegated, flipsImaginary)};
}

} // namespace tensorscope
