#include "model/curves/Curve.h"

#include "model/core/Names.h"

#include <array>
#include <cmath>
#include <numeric>
#include <span>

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

/// Calls `visit` with the finite values of a piece, in order, a block at a time.
template <class Visit>
void forEachFiniteBlock(const ColumnChain& values, Segment piece, Visit visit)
{
    std::array<double, 512> block{};
    for (std::size_t first = piece.first; first < piece.last; first += block.size()) {
        const std::span all(block.data(), std::min(block.size(), piece.last - first));
        values.copy({first, first + all.size()}, all.data());
        visit(all.first(all.size() - std::ranges::remove_if(all, [](double value) {
                                         return !std::isfinite(value);
                                     }).size()));
    }
}

bool isAllFinite(const ColumnChain& values, Segment piece)
{
    const Extent extent = values.extent(piece);
    return !extent.hasNan && !extent.hasPositiveInf && !extent.hasNegativeInf;
}

/// Of `count` finite values, after the first `skipped`.
double sumOfFinite(const ColumnChain& values, const std::vector<Segment>& pieces, std::size_t skipped,
                   std::size_t count)
{
    double sum = 0;
    for (Segment piece : pieces) {
        if (isAllFinite(values, piece)) {
            const std::size_t passed = std::min(skipped, piece.last - piece.first);
            skipped -= passed;
            piece = {piece.first + passed, std::min(piece.last, piece.first + passed + count)};
        }
        forEachFiniteBlock(values, piece, [&](std::span<double> block) {
            const std::size_t passed = std::min(skipped, block.size());
            block = block.subspan(passed, std::min(count, block.size() - passed));
            sum += std::reduce(block.begin(), block.end());
            skipped -= passed;
            count -= block.size();
        });
    }
    return sum;
}

int trendOf(const ColumnChain& values, const std::vector<Segment>& pieces)
{
    std::size_t size = 0;
    for (const Segment& piece : pieces) {
        if (isAllFinite(values, piece))
            size += piece.last - piece.first;
        else
            forEachFiniteBlock(values, piece, [&](std::span<double> block) { size += block.size(); });
    }
    const std::size_t quarter = std::min(size, std::max<std::size_t>(size / 4, 1));
    const double first = sumOfFinite(values, pieces, 0, quarter);
    const double last = sumOfFinite(values, pieces, size - quarter, quarter);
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
