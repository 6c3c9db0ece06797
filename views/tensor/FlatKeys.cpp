#include "views/tensor/FlatKeys.h"

#include <QImage>

#include <algorithm>
#include <vector>

namespace tensorscope {

void paintFlatColorBar(QPainter& painter, const QRectF& area, const ColorScale& colors, const Theme& theme)
{
    const QRectF bar(area.topLeft(), QSizeF(area.width(), 8));
    QImage gradient(256, 1, QImage::Format_RGB32);
    for (int column = 0; column < gradient.width(); ++column)
        gradient.setPixel(column, 0, colors.colorAt(column / 255.0));
    painter.drawImage(bar, gradient);
    painter.setPen(QPen(theme.border, 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(bar);

    const std::vector<double> ticks = colors.scale().ticks(std::clamp(int(bar.width() / 60), 3, 9));
    const QStringList labels = tickLabels(ticks);
    painter.setFont(figureFont(11));
    painter.setPen(theme.mutedText);
    // A label may jut out a little; one that would meet the one before is left out.
    constexpr double overhang = 8;
    double freeFrom = bar.left() - overhang;
    for (std::size_t index = 0; index < ticks.size(); ++index) {
        const QString& label = labels[qsizetype(index)];
        const double x = bar.left() + colors.scale().fractionOf(ticks[index]) * bar.width();
        const double width = painter.fontMetrics().horizontalAdvance(label);
        const double left =
            std::max(bar.left() - overhang, std::min(x - width / 2, bar.right() + overhang - width));
        painter.fillRect(QRectF(x - 0.5, bar.bottom(), 1, 3), theme.mutedText);
        if (left < freeFrom)
            continue;
        painter.drawText(QRectF(left, bar.bottom() + 3, width, 15), Qt::AlignCenter | Qt::TextDontClip,
                         label);
        freeFrom = left + width + 4;
    }
}

double paintSpecialKeyRow(QPainter& painter, const QRectF& area, SpecialValues special, const Theme& theme)
{
    constexpr double swatch = 10;
    painter.setFont(figureFont(11));
    painter.setPen(theme.text);
    double right = area.right();
    for (const auto& [color, name] : special.keys()) {
        const double width = painter.fontMetrics().horizontalAdvance(name);
        painter.drawText(QRectF(right - width, area.top(), width, area.height()),
                         Qt::AlignVCenter | Qt::TextDontClip, name);
        right -= width + 5 + swatch;
        painter.fillRect(QRectF(right, area.center().y() - swatch / 2, swatch, swatch), QColor(color));
        right -= 10;
    }
    return area.right() - right;
}

} // namespace tensorscope
