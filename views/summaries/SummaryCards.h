#pragma once

#include "views/curves/CardFrame.h"

namespace tensorscope {

/// The card for anything that is not drawn as lines.
CardFrame* makeSummaryCard(PageState& state, const Card& card);

} // namespace tensorscope
