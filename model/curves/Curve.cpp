#include "model/curves/Curve.h"

#include "model/core/Names.h"

#include <array>
#include <cmath>

namespace tensorscope {
namespace {

/// The first position of a value that is the lowest or highest of the pieces.
std::size_t positionOfExtreme(const ColumnChain& values, const std::vector<Segment>& pieces, double extreme)
{
    const auto holdsIt = [&](Segment segment) { return values.extent(segment).finite.contains(extreme); };
    Segment segment = *std::ranges::find_if(pieces, holdsIt);
    while (segment.last - segment.first > 1) {
        const auto [front, back] = halvesOf(segment);
        segment = holdsIt(front) ? front : back;
    }
    return segment.first;
}

/// Calls `visit` with each finite value of the pieces, in order.
template <class Visit>
void forEachFinite(const ColumnChain& values, const std::vector<Segment>& pieces, Visit visit)
{
    std::array<double, 512> block{};
    for (const Segment& piece : pieces) {
        for (std::size_t first = piece.first; first < piece.last; first += block.size()) {
            const std::size_t size = std::min(block.size(), piece.last - first);
            values.copy({first, first + size}, block.data());
            for (std::size_t index = 0; index < size; ++index) {
                if (std::isfinite(block[index]))
                    visit(block[index]);
            }
        }
    }
}

int trendOf(const ColumnChain& values, const std::vector<Segment>& pieces)
{
    std::size_t size = 0;
    for (const Segment& piece : pieces) {
        const Extent extent = values.extent(piece);
        if (extent.hasNan || extent.hasPositiveInf || extent.hasNegativeInf)
            forEachFinite(values, {piece}, [&](double) { ++size; });
        else
            size += piece.last - piece.first;
    }
    const std::size_t quarter = std::max<std::size_t>(size / 4, 1);
    std::size_t seen = 0;
    double first = 0;
    double last = 0;
    forEachFinite(values, pieces, [&](double value) {
        if (seen < quarter)
            first += value;
        else if (seen >= size - quarter)
            last += value;
        ++seen;
    });
    return size < 2 ? 0 : int(last > first) - int(last < first);
}

} // namespace

Curve::Curve(Series points)
    : series(std::move(points))
    , lineage(series)
    , x(series, &SeriesChunk::steps)
    , values(series, &SeriesChunk::values)
    , trend(trendOf(values, lineage.current))
{
    std::tie(lowest, highest) = positionsOfExtremes(values, lineage.current);
}

std::pair<std::optional<std::size_t>, std::optional<std::size_t>>
positionsOfExtremes(const ColumnChain& values, const std::vector<Segment>& pieces)
{
    Interval range;
    for (const Segment& piece : pieces)
        range.include(values.extent(piece).finite);
    if (range.isEmpty())
        return {};
    return {positionOfExtreme(values, pieces, range.low), positionOfExtreme(values, pieces, range.high)};
}

bool isHigherBetter(const QString& tag, int trend, const QStringList& reversed)
{
    const TagMeaning::Better better = meaningOfTag(tag).better;
    const bool isHigher =
        better == TagMeaning::Better::Unknown ? trend > 0 : better == TagMeaning::Better::Higher;
    return isHigher != reversed.contains(tag);
}

} // namespace tensorscope
