#pragma once

#include <QPolygonF>

#include <span>

namespace tensorscope {

/// A histogram's bars, of equal width. `top` is the count at the top of the area; without it, heights go by
/// the logarithm of the counts. A rare value shows either way.
QPolygonF barOutline(const QRectF& area, std::span<const std::int64_t> counts, double top = 0);

} // namespace tensorscope
