#include "readers/formats/python/TorchSources.h"

#include <cstring>

namespace tensorscope {
namespace {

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
