#pragma once

#include "views/plot/Figure.h"

// A small table of coloured cells with their numbers in them: depth × kind, or the distances.
namespace tensorscope {

struct CellPlace {
    std::size_t row;
    std::size_t column;

    bool operator==(const CellPlace&) const = default;
};

/// Fills the box, and writes the text in it if that fits.
void paintNumberedCell(QPainter& painter, const QRectF& box, const QColor& color, const QString& text);

struct CellTable {
    QStringList rows;
    QStringList columns;
    /// Row by row.
    std::vector<std::pair<QColor, QString>> cells;

    /// For a figure of that width, which decides whether the columns' names must be turned.
    Panel panel(double width) const;
    QRectF rectOf(const QRectF& area, CellPlace place) const;
    std::optional<CellPlace> placeAt(const QRectF& area, QPointF position) const;
};

} // namespace tensorscope
