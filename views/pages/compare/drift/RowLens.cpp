#include "views/pages/compare/drift/RowLens.h"

namespace tensorscope {

void paintRowLens(QPainter& painter, const DriftPicture& picture, CellPlace place, QPointF pointer,
                  const QRectF& bounds, const Theme& theme)
{
    constexpr std::size_t reach = 3;
    constexpr double lineHeight = 17;
    constexpr double cellWidth = 64;
    constexpr double margin = 5;
    constexpr double offset = 18;
    const std::vector<DriftRow>& rows = picture.drift->rows;
    const std::size_t first = place.row - std::min(place.row, reach);
    const std::size_t last = std::min(rows.size(), place.row + reach + 1);

    const QFontMetricsF metrics(figureFont(11, QFont::DemiBold));
    double nameWidth = 0;
    for (std::size_t row = first; row < last; ++row)
        nameWidth = std::max(nameWidth, std::ceil(metrics.horizontalAdvance(rows[row].label)) + 2);
    nameWidth = std::min(nameWidth, bounds.width() - cellWidth - 4 * margin);
    QRectF box(pointer.x() + offset, pointer.y() - (double(place.row - first) + 0.5) * lineHeight - margin,
               cellWidth + nameWidth + 3 * margin, double(last - first) * lineHeight + 2 * margin);
    if (box.right() > bounds.right())
        box.moveLeft(std::max(bounds.left(), pointer.x() - offset - box.width()));
    box.moveTop(std::round(std::max(bounds.top(), std::min(box.top(), bounds.bottom() - box.height() - 1))));

    painter.setPen(theme.border);
    painter.setBrush(theme.canvas);
    painter.drawRect(box);
    for (std::size_t row = first; row < last; ++row) {
        const DriftCell cell = rows[row].cells[rows[row].measuredColumn(place.column)];
        const double top = box.top() + margin + double(row - first) * lineHeight;
        painter.setFont(figureFont(11, row == place.row ? QFont::DemiBold : QFont::Normal));
        paintNumberedCell(painter, {box.left() + margin, top, cellWidth, lineHeight - 1},
                          picture.colorOf(cell, theme), picture.textOf(cell, 2));
        painter.setPen(row == place.row ? theme.text : theme.mutedText);
        painter.drawText(QRectF(box.left() + cellWidth + 2 * margin, top, nameWidth, lineHeight),
                         Qt::AlignVCenter,
                         metrics.elidedText(rows[row].label.simplified(), Qt::ElideMiddle, nameWidth));
    }
}

} // namespace tensorscope
