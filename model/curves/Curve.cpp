#include "model/curves/Curve.h"

#include <QRegularExpression>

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

} // namespace

Curve::Curve(Series points)
    : series(std::move(points))
    , lineage(series)
    , x(series, &SeriesChunk::steps)
    , values(series, &SeriesChunk::values)
{
    Interval range;
    for (const Segment& piece : lineage.current)
        range.include(values.extent(piece).finite);
    if (range.isEmpty())
        return;
    lowest = positionOfExtreme(values, lineage.current, range.low);
    highest = positionOfExtreme(values, lineage.current, range.high);
}

bool isHigherBetter(const QString& tag, const QStringList& reversed)
{
    static const QRegularExpression costs("loss|err|perplexity", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression merits(
        "accuracy|psnr|ssim|precision|recall|reward|return|score|bleu|rouge|dice|success|throughput"
        "|(?<![a-z])(acc|auc|auroc|f1|m?ap|m?iou|r2|top_?[15]|fps|ndcg|mrr)(?![a-z])",
        QRegularExpression::CaseInsensitiveOption);
    return (tag.contains(merits) && !tag.contains(costs)) != reversed.contains(tag);
}

} // namespace tensorscope
