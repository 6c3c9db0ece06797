#include "model/run/SeriesBuilder.h"

#include <utility>

namespace tensorscope {
namespace {

/// Below this, a chunk's own bookkeeping is a noticeable share of its memory.
constexpr std::size_t shortChunk = 2048;

/// Whether a chunk of steps that begins like this rises, and stays far from overflow.
bool canBeProgression(Step first, Step second)
{
    constexpr Step largest = Step(1) << 47;
    return -largest < first && first <= second && second < largest;
}

template <class T>
ColumnPointer takeColumn(std::vector<T>& values)
{
    values.shrink_to_fit();
    return std::make_shared<Column>(std::exchange(values, {}));
}

} // namespace

void SeriesBuilder::append(SeriesBuilder&& later)
{
    later.seal();
    for (const auto& chunk : later.m_sealed.chunks()) {
        if (chunk->size() < shortChunk) {
            appendPointsOf(*chunk);
        } else {
            seal();
            m_sealed.append(chunk);
        }
    }
}

Series SeriesBuilder::series() const
{
    SeriesBuilder copy = *this;
    copy.seal();
    return std::move(copy.m_sealed);
}

void SeriesBuilder::seal()
{
    if (m_resting)
        m_sealed.append(std::exchange(m_resting, nullptr));
    else if (!m_wallTimes.empty())
        m_sealed.append(takeTail());
}

void SeriesBuilder::rest()
{
    if (m_wallTimes.size() >= shortChunk)
        seal();
    else if (!m_wallTimes.empty())
        m_resting = takeTail();
}

void SeriesBuilder::makeRoom(Values ofType)
{
    if (m_resting)
        reopen(*std::exchange(m_resting, nullptr));
    const bool wasFull = m_wallTimes.size() >= chunkSize;
    if (wasFull || ofType.index() != m_values.index()) {
        seal();
        m_values = std::move(ofType);
    }
    // A series that has filled one chunk will likely fill the next, which then never has to move.
    const std::size_t capacity =
        wasFull ? chunkSize : std::clamp<std::size_t>(4 * m_wallTimes.size(), 16, chunkSize);
    m_wallTimes.reserve(capacity);
    std::visit([capacity](auto& values) { values.reserve(capacity); }, m_values);
}

/// The stride and the next step are still those that the chunk ended with.
void SeriesBuilder::reopen(const SeriesChunk& chunk)
{
    m_isRegular = std::holds_alternative<Column::Progression>(chunk.steps->storage());
    m_steps = m_isRegular ? std::vector{chunk.steps->integerAt(0)}
                          : std::get<std::vector<Step>>(chunk.steps->storage());
    m_wallTimes = std::get<std::vector<double>>(chunk.wallTimes->storage());
    std::visit([&]<class Stored>(Stored& values) { values = std::get<Stored>(chunk.values->storage()); },
               m_values);
}

void SeriesBuilder::appendOtherStep(Step step)
{
    if (m_isRegular) {
        while (m_steps.size() < m_wallTimes.size())
            m_steps.push_back(m_steps.back() + m_stride);
    }
    m_isRegular = m_steps.size() == 1 && canBeProgression(m_steps.front(), step);
    if (m_isRegular) {
        m_stride = step - m_steps.front();
        m_nextStep = step + m_stride;
    } else {
        m_steps.push_back(step);
    }
}

void SeriesBuilder::appendPointsOf(const SeriesChunk& chunk)
{
    const auto appendAll = [&]<class Stored>(const Stored& values) {
        if constexpr (!std::is_same_v<Stored, Column::Progression>) {
            for (std::size_t index = 0; index < values.size(); ++index)
                append(chunk.steps->integerAt(index), chunk.wallTimes->at(index), values[index]);
        }
    };
    std::visit(appendAll, chunk.values->storage());
}

std::shared_ptr<const SeriesChunk> SeriesBuilder::takeTail()
{
    auto chunk = std::make_shared<SeriesChunk>();
    for (std::size_t index = 1; index < m_steps.size(); ++index) {
        if (m_steps[index] < m_steps[index - 1])
            chunk->restarts.push_back(std::uint32_t(index));
    }
    const Column::Progression progression{m_steps.front(), m_stride, m_wallTimes.size()};
    chunk->steps = m_isRegular ? std::make_shared<Column>(progression) : takeColumn(m_steps);
    chunk->wallTimes = takeColumn(m_wallTimes);
    chunk->values = std::visit([](auto& values) { return takeColumn(values); }, m_values);
    m_steps.clear();
    m_isRegular = false;
    return chunk;
}

} // namespace tensorscope
