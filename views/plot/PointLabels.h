#pragma once

#include "views/common/Theme.h"

#include <QPainter>

namespace tensorscope {

struct PointLabel {
    enum class Kind { Plain, Found, Chosen };

    QString text;
    /// The later ones also get a ring around their point.
    Kind kind = Kind::Plain;

    bool operator==(const PointLabel&) const = default;
};

/// Writes each beside its place. One that would cover an earlier one is left out.
void paintPointLabels(QPainter& painter, const QRectF& area,
                      const std::vector<std::pair<QPointF, PointLabel>>& labels, const Theme& theme);

} // namespace tensorscope
