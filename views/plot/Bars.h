#pragma once

#include "views/plot/Figure.h"

#include <span>

// Histograms, as counts in buckets of equal width.

namespace tensorscope {

/// Heights go by the logarithm of the counts, so that a rare value shows too. `colorAt` is given a bucket's
/// middle, as a fraction of the width.
void paintBars(QPainter& painter, const QRectF& area, std::span<const std::int64_t> counts,
               const std::function<QColor(double fraction)>& colorAt);

/// A low histogram along `scale`, over a ribbon of its values' colours. The values in `chosen` stand out, and
/// each finite end of it has a handle.
Figure histogramStrip(std::vector<std::int64_t> counts, const ValueScale& scale, const ColorScale& colors,
                      Interval chosen, bool hasFocus = false);

} // namespace tensorscope
