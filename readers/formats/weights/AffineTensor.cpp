#include "readers/formats/weights/AffineTensor.h"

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

} // namespace

Tensor affineTensor(const Tensor& integers, const Tensor& scales, const Tensor& zeros, std::int64_t stride)
{
    return {DType::Float32, integers.shape(),
            std::make_shared<AffineSource>(integers, scales, zeros, stride)};
}

} // namespace tensorscope
