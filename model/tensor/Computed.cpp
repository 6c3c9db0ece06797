#include "model/tensor/Computed.h"

#include <cstring>

namespace tensorscope {
namespace {

class ComputedSource : public TensorSource {
public:
    ComputedSource(Shape shape, std::vector<Tensor> inputs, FillRows fill)
        : m_shape(std::move(shape))
        , m_inputs(std::move(inputs))
        , m_fill(std::move(fill))
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        // It bounds what a fill holds beside its result.
        constexpr std::int64_t batch = 1 << 18;
        const auto values = std::make_unique_for_overwrite<float[]>(std::min(batch, count));
        for (std::int64_t done = 0; done < count; done += batch) {
            for (const Region& box : regionsOfRun(m_shape, first + done, std::min(batch, count - done))) {
                const std::size_t bytes = box[0].count * box[1].count * sizeof(float);
                m_fill(box[0], box[1], values.get());
                std::memcpy(out, values.get(), bytes);
                out += bytes;
            }
        }
    }

    bool hasRandomAccess() const override
    {
        return std::ranges::all_of(m_inputs,
                                   [](const Tensor& input) { return input.source()->hasRandomAccess(); });
    }

    void verify(const Task& task) const override
    {
        for (const Tensor& input : m_inputs)
            input.source()->verify(task);
    }

private:
    Shape m_shape;
    std::vector<Tensor> m_inputs;
    FillRows m_fill;
};

} // namespace

Tensor computedMatrix(std::int64_t rows, std::int64_t columns, std::vector<Tensor> inputs, FillRows fill)
{
    const Shape shape{rows, columns};
    return {DType::Float32, shape,
            std::make_shared<ComputedSource>(shape, std::move(inputs), std::move(fill))};
}

} // namespace tensorscope
