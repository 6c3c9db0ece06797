#include "model/curves/ColumnChain.h"

#include "model/core/Numbers.h"

namespace tensorscope {

ColumnChain::ColumnChain(const Series& series, ColumnPointer SeriesChunk::*member, double origin)
    : m_origin(origin)
{
    for (const auto& chunk : series.chunks())
        append((*chunk).*member);
}

ColumnChain::ColumnChain(std::vector<double> values)
{
    if (!values.empty())
        append(std::make_shared<Column>(std::move(values)));
}

void ColumnChain::append(ColumnPointer column)
{
    m_ends.push_back(size() + column->size());
    m_columns.push_back(std::move(column));
}

std::size_t ColumnChain::columnAt(std::size_t position) const
{
    return std::ranges::upper_bound(m_ends, position) - m_ends.begin();
}

template <class Visit>
void ColumnChain::forEachPiece(Segment segment, Visit visit) const
{
    for (std::size_t column = columnAt(segment.first); segment.first < segment.last; ++column) {
        const std::size_t start = columnStart(column);
        const std::size_t end = std::min(segment.last, m_ends[column]);
        visit(*m_columns[column], segment.first - start, end - start);
        segment.first = end;
    }
}

double ColumnChain::at(std::size_t position) const
{
    const std::size_t column = columnAt(position);
    return m_columns[column]->at(position - columnStart(column)) - m_origin;
}

void ColumnChain::appendText(std::string& text, std::size_t position) const
{
    const std::size_t column = columnAt(position);
    if (m_origin == 0)
        m_columns[column]->appendText(text, position - columnStart(column));
    else
        appendExact(text, at(position));
}

void ColumnChain::copy(Segment segment, double* out) const
{
    forEachPiece(segment, [&](const Column& column, std::size_t first, std::size_t last) {
        column.copy(first, last - first, out);
        if (m_origin != 0)
            std::for_each(out, out + (last - first), [this](double& value) { value -= m_origin; });
        out += last - first;
    });
}

Extent ColumnChain::extent(Segment segment) const
{
    Extent whole;
    forEachPiece(segment, [&](const Column& column, std::size_t first, std::size_t last) {
        whole.include(column.extent(first, last));
    });
    if (m_origin == 0 || whole.finite.isEmpty())
        return whole;

    whole.finite = {whole.finite.low - m_origin, whole.finite.high - m_origin};
    if (whole.finite.low > 0) {
        whole.smallestPositive = whole.finite.low;
    } else if (whole.finite.high <= 0) {
        whole.smallestPositive = Extent().smallestPositive;
    } else {
        // The pyramids know nothing of the origin, so look for where the values cross it.
        const auto [front, back] = halvesOf(segment);
        whole.smallestPositive = std::min(extent(front).smallestPositive, extent(back).smallestPositive);
    }
    return whole;
}

} // namespace tensorscope
