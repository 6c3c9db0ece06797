#include "model/run/SeriesBuilder.h"

namespace tensorscope {

Series SeriesBuilder::series() const
{
    Series all = m_sealed;
    if (!m_steps.empty())
        all.append(tailChunk());
    return all;
}

void SeriesBuilder::seal()
{
    if (m_steps.empty())
        return;
    m_sealed.append(tailChunk());
    m_steps.clear();
    m_wallTimes.clear();
    std::visit([](auto& values) { values.clear(); }, m_values);
}

std::shared_ptr<const SeriesChunk> SeriesBuilder::tailChunk() const
{
    const auto strideAt = [this](std::size_t index) {
        return std::uint64_t(m_steps[index]) - std::uint64_t(m_steps[index - 1]);
    };
    auto chunk = std::make_shared<SeriesChunk>();
    const std::uint64_t stride = m_steps.size() > 1 ? strideAt(1) : 0;
    bool isRegular = true;
    for (std::size_t index = 1; index < m_steps.size(); ++index) {
        isRegular &= strideAt(index) == stride;
        if (m_steps[index] < m_steps[index - 1])
            chunk->restarts.push_back(std::uint32_t(index));
    }

    const Column::Progression progression{m_steps.front(), std::int64_t(stride), m_steps.size()};
    chunk->steps = isRegular ? std::make_shared<Column>(progression) : std::make_shared<Column>(m_steps);
    chunk->wallTimes = std::make_shared<Column>(m_wallTimes);
    chunk->values = std::visit([](const auto& values) { return std::make_shared<Column>(values); }, m_values);
    return chunk;
}

} // namespace tensorscope
