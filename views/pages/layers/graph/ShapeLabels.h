#pragma once

#include "views/pages/layers/graph/Drawing.h"

namespace tensorscope {

/// Each value's shape, once, beside an edge where that leaves its box; or under a box that nothing follows.
/// `dot` could place them, but it bends the edges and doubles the drawing's height to do so.
std::vector<Drawing::Label> shapeLabels(const Drawing& drawing);

} // namespace tensorscope
