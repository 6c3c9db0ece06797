#pragma once

#include "model/diagram/Outline.h"

namespace tensorscope {

/// Makes one level of an outline readable. Neighbours that repeat become one item. Where there are still too
/// many, as in a graph without scopes, branches that part and meet again become blocks, and the rest is cut
/// where the fewest values cross. The new groups are added to `items`. `members` are in the order in which
/// they run, and `signatures` are equal for ops that are alike.
std::vector<int> folded(const std::vector<int>& members, std::vector<OutlineItem>& items, const Flow& flow,
                        const std::vector<std::size_t>& signatures);

} // namespace tensorscope
