#include "views/pages/compare/CellTable.h"

#include "views/plot/FigureLayout.h"

namespace tensorscope {
namespace {

double widestOf(const QStringList& names)
{
    const QFontMetricsF metrics(figureFont(tickFontSize));
    double widest = 0;
    for (const QString& name : names)
        widest = std::max(widest, metrics.horizontalAdvance(name));
    return std::ceil(widest);
}

Axis namedAxis(const QStringList& names)
{
    Ticks ticks;
    for (qsizetype index = 0; index < names.size(); ++index)
        ticks[double(index) + 0.5] = names[index].simplified();
    return {.scale = ValueScale({0, double(names.size())}), .ticks = [ticks](double) { return ticks; }};
}

} // namespace

void paintNumberedCell(QPainter& painter, const QRectF& box, const QColor& color, const QString& text)
{
    // In narrower cells only the shortest numbers would fit, and would seem to be the notable ones.
    constexpr QSizeF smallestNumbered(42, 12);
    painter.fillRect(box, color);
    if (box.width() < smallestNumbered.width() || box.height() <= smallestNumbered.height()
        || painter.fontMetrics().horizontalAdvance(text) + 4 > box.width())
        return;
    painter.setPen(qGray(color.rgb()) > 130 ? Theme::light().text : QColor(Qt::white));
    painter.drawText(box, Qt::AlignCenter, text);
}

Panel CellTable::panel(double width) const
{
    constexpr double tallestRow = 56;
    const auto paint = [table = *this](QPainter& painter, const QRectF& area, const Theme&) {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing, false);
        painter.setFont(figureFont(tickFontSize));
        const auto across = std::size_t(table.columns.size());
        const double gap = area.height() / double(table.rows.size()) >= 6 ? 1 : 0;
        for (std::size_t index = 0; index < table.cells.size(); ++index) {
            const QRectF box =
                table.rectOf(area, {index / across, index % across}).adjusted(0, 0, -gap, -gap);
            paintNumberedCell(painter, box, table.cells[index].first, table.cells[index].second);
        }
        painter.restore();
    };
    Panel panel{.x = namedAxis(columns),
                .y = namedAxis(rows),
                .paint = paint,
                .mostHeight = std::max(130.0, tallestRow * double(rows.size()))};
    panel.y.isReversed = true;
    const double room = width - std::min(widestOf(rows), std::max(70.0, width * 0.3)) - colorBarWidth - 30;
    if (widestOf(columns) + 4 > room / double(columns.size()))
        panel.x.turnedTickLength = std::min(widestOf(columns) + 1, 130.0);
    return panel;
}

QRectF CellTable::rectOf(const QRectF& area, CellPlace place) const
{
    const auto corner = [&](std::size_t row, std::size_t column) {
        return QPointF(std::round(area.left() + area.width() * double(column) / double(columns.size())),
                       std::round(area.top() + area.height() * double(row) / double(rows.size())));
    };
    return {corner(place.row, place.column), corner(place.row + 1, place.column + 1)};
}

std::optional<CellPlace> CellTable::placeAt(const QRectF& area, QPointF position) const
{
    if (!area.contains(position))
        return std::nullopt;
    const auto indexAt = [](double fraction, qsizetype count) {
        return std::size_t(std::min(qsizetype(fraction * double(count)), count - 1));
    };
    return CellPlace{indexAt((position.y() - area.top()) / area.height(), rows.size()),
                     indexAt((position.x() - area.left()) / area.width(), columns.size())};
}

} // namespace tensorscope
