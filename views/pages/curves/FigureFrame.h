#pragma once

#include "views/export/FigureRecipe.h"

#include <QPen>

namespace tensorscope {

/// What surrounds the plots of an exported figure.
struct FigureFrame {
    struct LegendEntry {
        QString label;
        QPen pen;
    };

    QString title;
    QString subtitle;
    std::vector<LegendEntry> legend;
    QStringList notes;

    /// Draws the title above, and the legend and notes below. Gives the room that is left between them.
    QRectF paint(QPainter& painter, const Canvas& canvas) const;
};

/// `count` boxes that fill the area, each as near to the given width over height as they can be.
std::vector<QRectF> tiled(const QRectF& area, int count, double aspect, double gap);

} // namespace tensorscope
