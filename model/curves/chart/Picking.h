#pragma once

#include "model/curves/chart/ChartPicture.h"

#include <QPointF>
#include <QSizeF>

// What lies under the pointer. Places are in pixels from the plot area's top left corner.
namespace tensorscope {

struct Pick {
    /// An index into the picture's curves, and a position in that curve's series.
    std::size_t curve;
    std::size_t position;

    bool operator==(const Pick&) const = default;
};

/// The curve whose drawing is nearest, and its point that is nearest: a real one, found among all of them, so
/// that pointing at a spike gives the spike's own step. Pointing at the mark of a NaN gives that NaN.
std::optional<Pick> pickAt(const ChartPicture& picture, QSizeF area, QPointF pointer);

} // namespace tensorscope
