#include "views/pages/curves/summaries/SummaryCards.h"

#include "views/pages/curves/summaries/ImageCard.h"
#include "views/pages/curves/summaries/ItemCard.h"
#include "views/pages/curves/summaries/RidgeCard.h"
#include "views/pages/curves/summaries/TextCard.h"

namespace tensorscope {

CardFrame* makeSummaryCard(PageState& state, const Card& card)
{
    switch (card.kind) {
    case SeriesKind::Histogram:
        return new RidgeCard(state, card);
    case SeriesKind::Image:
        return new ImageCard(state, card);
    case SeriesKind::Text:
        return new TextCard(state, card);
    default:
        return new ItemCard(state, card);
    }
}

} // namespace tensorscope
