#pragma once

#include "model/core/Step.h"
#include "model/run/Column.h"

namespace tensorscope {

/// Consecutive points of a series. Its three columns have one length, which is never 0.
struct SeriesChunk {
    ColumnPointer steps;
    /// Seconds since 1970; NaN where the log keeps no time.
    ColumnPointer wallTimes;
    ColumnPointer values;
    /// The positions in this chunk, its first aside, whose step is lower than the one before.
    std::vector<std::uint32_t> restarts;

    std::size_t size() const { return values->size(); }
};

/// Positions `first` … `last - 1` of a series, over which the step never falls.
struct Segment {
    std::size_t first;
    std::size_t last;

    bool operator==(const Segment&) const = default;
};

/// Every point of one scalar tag, in file order. It is a list of immutable chunks, so copies are cheap,
/// a grown series shares its older chunks, and one file's contribution can be swapped for another.
class Series {
public:
    void append(std::shared_ptr<const SeriesChunk> chunk);
    void append(const Series& later);

    std::size_t size() const { return m_ends.empty() ? 0 : m_ends.back(); }
    bool isEmpty() const { return m_chunks.empty(); }
    const std::vector<std::shared_ptr<const SeriesChunk>>& chunks() const { return m_chunks; }
    /// The position of a chunk's first point.
    std::size_t chunkStart(std::size_t chunk) const { return chunk == 0 ? 0 : m_ends[chunk - 1]; }
    std::size_t chunkAt(std::size_t position) const;

    Step stepAt(std::size_t position) const;
    double wallTimeAt(std::size_t position) const;
    double valueAt(std::size_t position) const;
    /// With the fewest digits that read back to the stored value.
    QString valueTextAt(std::size_t position) const;

    /// A new one begins wherever the run went back to an earlier step.
    std::vector<Segment> segments() const;
    /// The point whose step is nearest; of several, the last written. The series must not be empty.
    std::size_t nearestPosition(Step step) const;

    StepUnit unit() const { return m_unit; }
    void setUnit(StepUnit unit) { m_unit = unit; }

private:
    std::vector<std::shared_ptr<const SeriesChunk>> m_chunks;
    std::vector<std::size_t> m_ends;
    StepUnit m_unit = StepUnit::Iterations;
};

} // namespace tensorscope
