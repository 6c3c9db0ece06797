#include "model/run/Series.h"

#include <algorithm>

namespace tensorscope {
namespace {

/// The first position in the segment whose step is above `step`.
std::size_t positionAfter(const Series& series, Segment segment, Step step)
{
    while (segment.first < segment.last) {
        const std::size_t middle = segment.first + (segment.last - segment.first) / 2;
        if (series.stepAt(middle) <= step)
            segment.first = middle + 1;
        else
            segment.last = middle;
    }
    return segment.first;
}

} // namespace

void Series::append(std::shared_ptr<const SeriesChunk> chunk)
{
    m_ends.push_back(size() + chunk->size());
    m_chunks.push_back(std::move(chunk));
}

void Series::append(const Series& later)
{
    if (isEmpty())
        m_unit = later.m_unit;
    for (const auto& chunk : later.m_chunks)
        append(chunk);
}

std::size_t Series::chunkAt(std::size_t position) const
{
    return std::ranges::upper_bound(m_ends, position) - m_ends.begin();
}

Step Series::stepAt(std::size_t position) const
{
    const std::size_t chunk = chunkAt(position);
    return m_chunks[chunk]->steps->integerAt(position - chunkStart(chunk));
}

double Series::wallTimeAt(std::size_t position) const
{
    const std::size_t chunk = chunkAt(position);
    return m_chunks[chunk]->wallTimes->at(position - chunkStart(chunk));
}

double Series::valueAt(std::size_t position) const
{
    const std::size_t chunk = chunkAt(position);
    return m_chunks[chunk]->values->at(position - chunkStart(chunk));
}

QString Series::valueTextAt(std::size_t position) const
{
    const std::size_t chunk = chunkAt(position);
    std::string text;
    m_chunks[chunk]->values->appendText(text, position - chunkStart(chunk));
    return QString::fromStdString(text);
}

std::vector<Segment> Series::segments() const
{
    std::vector<Segment> found;
    std::size_t first = 0;
    const auto endAt = [&](std::size_t position) {
        found.push_back({std::exchange(first, position), position});
    };
    for (std::size_t chunk = 0; chunk < m_chunks.size(); ++chunk) {
        const std::size_t start = chunkStart(chunk);
        if (chunk > 0 && stepAt(start) < stepAt(start - 1))
            endAt(start);
        for (const std::uint32_t restart : m_chunks[chunk]->restarts)
            endAt(start + restart);
    }
    if (!isEmpty())
        endAt(size());
    return found;
}

std::size_t Series::nearestPosition(Step step) const
{
    std::size_t best = 0;
    const auto consider = [&](std::size_t position) {
        if (stepDistance(stepAt(position), step) <= stepDistance(stepAt(best), step))
            best = position;
    };
    for (const Segment& segment : segments()) {
        const std::size_t after = positionAfter(*this, segment, step);
        if (after > segment.first)
            consider(after - 1);
        if (after < segment.last)
            consider(positionAfter(*this, segment, stepAt(after)) - 1);
    }
    return best;
}

} // namespace tensorscope
