#include "views/plot/PointLabels.h"

namespace tensorscope {

void paintPointLabels(QPainter& painter, const QRectF& area,
                      const std::vector<std::pair<QPointF, PointLabel>>& labels, const Theme& theme)
{
    constexpr double ring = 5;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    std::vector<QRectF> taken;
    for (const auto& [place, label] : labels) {
        if (label.kind == PointLabel::Kind::Plain || !area.contains(place))
            continue;
        painter.setPen(QPen(theme.text, label.kind == PointLabel::Kind::Chosen ? 2 : 0.8));
        painter.drawEllipse(place, ring, ring);
        if (label.kind == PointLabel::Kind::Chosen)
            taken.emplace_back(place - QPointF(ring, ring), QSizeF(2 * ring, 2 * ring));
    }

    const std::array fonts{figureFont(11), figureFont(11), figureFont(11, QFont::DemiBold)};
    for (const auto& [place, label] : labels) {
        if (!area.contains(place) || label.text.isEmpty())
            continue;
        const QFontMetricsF metrics(fonts[int(label.kind)]);
        const QString text = metrics.elidedText(label.text, Qt::ElideRight, 140);
        const QSizeF size(metrics.horizontalAdvance(text) + 4, 14);
        const std::array boxes{QRectF(place + QPointF(ring + 1, -7), size),
                               QRectF(place - QPointF(ring + 1 + size.width(), 7), size),
                               QRectF(place - QPointF(size.width() / 2, ring + 15), size),
                               QRectF(place + QPointF(-size.width() / 2, ring + 1), size)};
        const auto isFree = [&](const QRectF& box) {
            return area.contains(box)
                && std::ranges::none_of(taken, std::bind_front(&QRectF::intersects, box));
        };
        // Among many plain labels, one above or below could be taken for another point's.
        const std::span tried(boxes.data(), label.kind == PointLabel::Kind::Plain ? 2 : 4);
        const auto box = std::ranges::find_if(tried, isFree);
        if (box == tried.end())
            continue;
        taken.push_back(*box);
        if (label.kind != PointLabel::Kind::Plain)
            painter.fillRect(*box, withAlpha(theme.canvas, 0.8));
        painter.setFont(fonts[int(label.kind)]);
        painter.setPen(theme.text);
        painter.drawText(*box, Qt::AlignCenter | Qt::TextSingleLine | Qt::TextDontClip, text);
    }
    painter.restore();
}

} // namespace tensorscope
