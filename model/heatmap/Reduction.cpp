#include "model/heatmap/Reduction.h"

#include <cmath>
#include <cstring>

namespace tensorscope {
namespace {

class ReducedSource : public TensorSource {
public:
    ReducedSource(Tensor tensor, std::size_t axis, AxisRole reduction, Task task)
        : m_tensor(std::move(tensor))
        , m_axis(axis)
        , m_reduction(reduction)
        , m_task(std::move(task))
        , m_shape(m_tensor.shape())
    {
        m_shape[axis] = 1;
    }

    const Shape& shape() const { return m_shape; }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        for (const Region& region : regionsOfRun(m_shape, first, count)) {
            const std::vector<double> values = reduce(region);
            std::memcpy(out, values.data(), values.size() * sizeof(double));
            out += values.size() * sizeof(double);
        }
    }

    void readRegion(const Shape& shape, int elementBytes, const Region& region, std::byte* out) const override
    {
        if (shape != m_shape)
            return TensorSource::readRegion(shape, elementBytes, region, out);
        const std::vector<double> values = reduce(region);
        std::memcpy(out, values.data(), values.size() * sizeof(double));
    }

    bool hasRandomAccess() const override { return m_tensor.source()->hasRandomAccess(); }
    void verify(const Task& task) const override { m_tensor.source()->verify(task); }

private:
    void accumulate(double& result, double value) const
    {
        if (m_reduction == AxisRole::Max)
            result = value > result || std::isnan(value) ? value : result;
        else
            result += m_reduction == AxisRole::Mean ? value : value * value;
    }

    std::vector<double> reduce(Region region) const
    {
        constexpr std::int64_t batchElements = 1 << 21;
        const std::int64_t count = elementCount(shapeOf(region));
        const std::int64_t inner = cStrides(shapeOf(region))[m_axis];
        const std::int64_t length = m_tensor.shape()[m_axis];
        const std::int64_t batch = std::max<std::int64_t>(1, batchElements / count);

        std::vector<double> results(
            count, m_reduction == AxisRole::Max ? -std::numeric_limits<double>::infinity() : 0);
        for (std::int64_t start = 0; start < length; start += batch) {
            m_task.throwIfStopped();
            region[m_axis] = {start, std::min(batch, length - start)};
            const std::vector<double> values = m_tensor.readValues<double>(region);
            const double* value = values.data();
            for (std::int64_t outer = 0; outer < count; outer += inner) {
                for (std::int64_t along = 0; along < region[m_axis].count; ++along) {
                    for (std::int64_t index = 0; index < inner; ++index)
                        accumulate(results[outer + index], *value++);
                }
            }
        }
        if (m_reduction != AxisRole::Max) {
            for (double& result : results)
                result = m_reduction == AxisRole::Mean ? result / double(length) : std::sqrt(result);
        }
        return results;
    }

    Tensor m_tensor;
    std::size_t m_axis;
    AxisRole m_reduction;
    Task m_task;
    Shape m_shape;
};

} // namespace

Tensor reducedAlong(const Tensor& tensor, std::size_t axis, AxisRole reduction, const Task& task)
{
    const auto source = std::make_shared<ReducedSource>(tensor, axis, reduction, task);
    return {DType::Float64, source->shape(), source};
}

} // namespace tensorscope
