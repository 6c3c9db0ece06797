#pragma once

#include "model/run/Series.h"

namespace tensorscope {

/// One quantity over all positions of a series: its steps, its values, or something made from them.
class ColumnChain {
public:
    ColumnChain() = default;
    /// Shares one column of each chunk. `origin` is taken off every number.
    ColumnChain(const Series& series, ColumnPointer SeriesChunk::*member, double origin = 0);
    explicit ColumnChain(std::vector<double> values);

    void append(ColumnPointer column);

    std::size_t size() const { return m_ends.empty() ? 0 : m_ends.back(); }
    bool isEmpty() const { return m_columns.empty(); }
    double at(std::size_t position) const;
    /// With the fewest digits that read back to the stored value.
    void appendText(std::string& text, std::size_t position) const;
    void copy(Segment segment, double* out) const;
    Extent extent(Segment segment) const;
    Extent extent() const { return extent({0, size()}); }

private:
    std::size_t columnAt(std::size_t position) const;
    std::size_t columnStart(std::size_t column) const { return column == 0 ? 0 : m_ends[column - 1]; }
    template <class Visit>
    void forEachPiece(Segment segment, Visit visit) const;

    std::vector<ColumnPointer> m_columns;
    std::vector<std::size_t> m_ends;
    double m_origin = 0;
};

inline std::pair<Segment, Segment> halvesOf(Segment segment)
{
    const std::size_t middle = segment.first + (segment.last - segment.first) / 2;
    return {{segment.first, middle}, {middle, segment.last}};
}

/// The part of an extent that has a place on an axis.
inline Interval placeable(const Extent& extent, bool isLog)
{
    return {isLog ? extent.smallestPositive : extent.finite.low, extent.finite.high};
}

} // namespace tensorscope
