#pragma once

#include "model/curves/ColumnChain.h"
#include "model/curves/Lineage.h"

#include <QStringList>

namespace tensorscope {

struct Curve;
using CurvePointer = std::shared_ptr<const Curve>;

/// All points of one line on a chart. Its chains are indexed by the positions of its series.
struct Curve {
    struct Band {
        ColumnChain low;
        ColumnChain high;
        /// The headings of their columns in a table of the data.
        QString lowName;
        QString highName;
    };

    /// Its values against their steps, unsmoothed.
    explicit Curve(Series points);

    Series series;
    Lineage lineage;
    /// NaN where a point has no x.
    ColumnChain x;
    ColumnChain values;
    /// Empty without smoothing.
    ColumnChain smoothed;
    /// The widest first.
    std::vector<Band> bands;
    /// The runs that a group's curve is the mean of.
    std::vector<CurvePointer> members;
    /// How many of them count at each point, and the points after which fewer do: one has ended, or is not
    /// finite.
    ColumnChain counts;
    std::vector<std::size_t> dropouts;
    /// The first current points with the lowest and the highest finite value.
    std::optional<std::size_t> lowest;
    std::optional<std::size_t> highest;
    /// 1 if the last quarter of the current finite points has a higher mean than the first, -1 if a lower.
    int trend = 0;

    /// What the bold line shows.
    const ColumnChain& shown() const { return smoothed.isEmpty() ? values : smoothed; }
    std::size_t positionAt(std::optional<Step> cursor) const
    {
        return lineage.nearestPosition(series, cursor);
    }
    std::optional<std::size_t> best(bool isHigherBetter) const { return isHigherBetter ? highest : lowest; }
};

/// The first points of the pieces with the lowest and the highest finite value.
std::pair<std::optional<std::size_t>, std::optional<std::size_t>>
positionsOfExtremes(const ColumnChain& values, const std::vector<Segment>& pieces);

/// Going by the tag's name, and where that says nothing, by `trend`: that of one curve, or the sum over the
/// curves that are compared. A tag among `reversed` gets the other answer.
bool isHigherBetter(const QString& tag, int trend, const QStringList& reversed = {});

} // namespace tensorscope
