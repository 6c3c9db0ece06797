#pragma once

#include "model/run/Series.h"

namespace tensorscope {

/// Which points of a series led to its newest one, and which were left behind when the run went back.
struct Lineage {
    struct Resumption {
        /// Where the step falls.
        std::size_t position;
        /// The point that the run goes on from; none if it starts over.
        std::optional<std::size_t> after;
    };

    Lineage() = default;
    explicit Lineage(const Series& series);

    /// In order both of position and of step.
    std::vector<Segment> current;
    std::vector<Segment> superseded;
    std::vector<Resumption> resumptions;

    bool isCurrent(std::size_t position) const;
    /// The current point whose step is nearest, or the newest for no step; of several, the last written.
    std::size_t nearestPosition(const Series& series, std::optional<Step> step) const;
};

/// Reads a series' current points at rising steps, with a straight line between them.
class StepWalker {
public:
    /// A place between two points.
    struct Place {
        std::size_t before;
        std::size_t after;
        double fraction;

        template <class ValueAt>
        double blend(ValueAt valueAt) const
        {
            return before == after ? valueAt(before)
                                   : valueAt(before) * (1 - fraction) + valueAt(after) * fraction;
        }
    };

    /// Both must outlive the walker.
    StepWalker(const Series& series, const Lineage& lineage);

    /// Nothing outside the series' steps. It is quickest when each step is a little above the last.
    std::optional<Place> placeOf(Step step);

private:
    void seek(Step step);
    void advance();

    const Series& m_series;
    const Lineage& m_lineage;
    /// The last point at or before the latest step asked for, and the point after it.
    std::optional<std::size_t> m_before;
    Step m_beforeStep = 0;
    std::optional<std::size_t> m_after;
    Step m_afterStep = 0;
    std::size_t m_afterPiece = 0;
};

} // namespace tensorscope
