#include "views/pages/curves/FigureFrame.h"

#include "model/core/Text.h"
#include "views/plot/FigureParts.h"

namespace tensorscope {
namespace {

constexpr double legendLineHeight = 17;
constexpr double swatchWidth = 24;
constexpr double entryGap = 14;

/// Gives the height that it took at the foot of `area`. Entries that would crowd out the plot are counted.
double paintLegend(QPainter& painter, const QRectF& area,
                   const std::vector<FigureFrame::LegendEntry>& entries)
{
    const Theme& theme = Theme::light();
    painter.setFont(figureFont(11));
    const QFontMetricsF metrics(painter.font());
    const int mostLines = std::max(1, int(area.height() * 0.3 / legendLineHeight));
    const auto moreText = [](std::size_t count) { return Text::tr("and %1 more").arg(count); };
    const double moreWidth = metrics.horizontalAdvance(moreText(entries.size()));

    std::vector<std::pair<QPointF, QString>> placed;
    QPointF next;
    for (const FigureFrame::LegendEntry& entry : entries) {
        const QString label =
            metrics.elidedText(entry.label.simplified(), Qt::ElideMiddle, area.width() - swatchWidth);
        const double width = swatchWidth + metrics.horizontalAdvance(label);
        const auto isLastLine = [&] { return next.y() >= (mostLines - 1) * legendLineHeight; };
        if (next.x() > 0 && next.x() + width > area.width() && !isLastLine())
            next = {0, next.y() + legendLineHeight};
        const double reserved = isLastLine() && placed.size() + 1 < entries.size() ? entryGap + moreWidth : 0;
        if (!placed.empty() && next.x() + width + reserved > area.width() + 1)
            break;
        placed.emplace_back(next, label);
        next.rx() += width + entryGap;
    }

    const double height = next.y() + legendLineHeight;
    const QPointF origin(area.left(), area.bottom() - height + legendLineHeight / 2);
    const QPointF toBaseline(0, metrics.capHeight() / 2);
    for (std::size_t index = 0; index < placed.size(); ++index) {
        const QPointF start = origin + placed[index].first;
        QPen pen = entries[index].pen;
        pen.setWidthF(2);
        painter.setPen(pen);
        painter.drawLine(start, start + QPointF(swatchWidth - 5, 0));
        painter.setPen(theme.text);
        painter.drawText(start + QPointF(swatchWidth, 0) + toBaseline, placed[index].second);
    }
    if (placed.size() < entries.size()) {
        painter.setPen(theme.mutedText);
        painter.drawText(origin + next + toBaseline, moreText(entries.size() - placed.size()));
    }
    return height;
}

} // namespace

QRectF FigureFrame::paint(QPainter& painter, const Canvas& canvas) const
{
    const Theme& theme = Theme::light();
    QRectF area = canvas.rect().adjusted(10, 4, -10, -6);
    const QString shownTitle = canvas.style().titleOr(title);
    if (!shownTitle.isEmpty() || !subtitle.isEmpty()) {
        paintTitle(painter, {area.topLeft(), QSizeF(area.width(), titleHeight)}, shownTitle, subtitle, theme);
        area.setTop(area.top() + titleHeight);
    }

    if (!notes.isEmpty()) {
        painter.setFont(figureFont(11));
        painter.setPen(theme.mutedText);
        // A note that fits on a line stays on one.
        QStringList shown = notes.mid(0, 12);
        for (QString& note : shown) {
            if (painter.fontMetrics().horizontalAdvance(note) < area.width())
                note.replace(' ', QChar::Nbsp);
        }
        const QString text = shown.join("    ");
        const double height =
            std::min(painter.boundingRect(area, Qt::TextWordWrap, text).height(), area.height() / 4);
        painter.drawText(QRectF(area.left(), area.bottom() - height, area.width(), height), Qt::TextWordWrap,
                         text);
        area.setBottom(area.bottom() - height - 2);
    }
    if (!legend.empty())
        area.setBottom(area.bottom() - paintLegend(painter, area, legend) - 2);
    return area.adjusted(-4, 0, 4, 0);
}

std::vector<QRectF> tiled(const QRectF& area, int count, double aspect, double gap)
{
    const auto cellFor = [&](int columns) {
        const int rows = (count + columns - 1) / columns;
        return QSizeF((area.width() + gap) / columns - gap, (area.height() + gap) / rows - gap);
    };
    const auto fittedHeight = [&](int columns) {
        return std::min(cellFor(columns).height(), cellFor(columns).width() / aspect);
    };
    int columns = 1;
    for (int other = 2; other <= count; ++other) {
        if (fittedHeight(other) > fittedHeight(columns))
            columns = other;
    }

    std::vector<QRectF> boxes;
    for (int index = 0; index < count; ++index) {
        const QSizeF cell = cellFor(columns);
        const int row = index / columns;
        boxes.emplace_back(
            area.topLeft() + QPointF((index % columns) * (cell.width() + gap), row * (cell.height() + gap)),
            cell);
    }
    return boxes;
}

} // namespace tensorscope
