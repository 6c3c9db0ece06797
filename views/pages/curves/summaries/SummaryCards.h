#pragma once

#include "views/pages/curves/CardFrame.h"

namespace tensorscope {

/// The card for anything that is not drawn as lines.
CardFrame* makeSummaryCard(PageState& state, const Card& card);

} // namespace tensorscope
