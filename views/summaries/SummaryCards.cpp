#include "views/summaries/SummaryCards.h"

#include "views/summaries/ImageCard.h"
#include "views/summaries/ItemCard.h"
#include "views/summaries/RidgeCard.h"
#include "views/summaries/TextCard.h"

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
