#include "views/plot/HorizontalLegend.h"

#include <QImage>

#include <algorithm>
#include <vector>

namespace tensorscope {

void paintHorizontalColorBar(QPainter& painter, const QRectF& area, const ColorScale& colors,
                             const Theme& theme)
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
    // A label may jut out a little; one that would meet the one before, or the last, is left out.
    constexpr double overhang = 10;
    const auto placeOf = [&](std::size_t index) {
        return bar.left() + colors.scale().fractionOf(ticks[index]) * bar.width();
    };
    const auto widthOf = [&](std::size_t index) -> double {
        return painter.fontMetrics().horizontalAdvance(labels[qsizetype(index)]);
    };
    const auto leftOf = [&](std::size_t index) {
        const double width = widthOf(index);
        // The ends' labels make way for each other on a short bar.
        const bool isCrowded = bar.width() < widthOf(0) + widthOf(ticks.size() - 1) + 30;
        double left = placeOf(index) - width / 2;
        if (isCrowded && index == 0)
            left -= width / 4;
        else if (isCrowded && index + 1 == ticks.size())
            left += width / 4;
        return std::max(bar.left() - overhang, std::min(left, bar.right() + overhang - width));
    };
    double freeFrom = bar.left() - overhang;
    for (std::size_t index = 0; index < ticks.size(); ++index) {
        const QString& label = labels[qsizetype(index)];
        const double x = placeOf(index);
        const double width = widthOf(index);
        const double left = leftOf(index);
        painter.fillRect(QRectF(x - 0.5, bar.bottom(), 1, 3), theme.mutedText);
        const bool isInner = index > 0 && index + 1 < ticks.size();
        if (left < freeFrom || (isInner && left + width + 4 > leftOf(ticks.size() - 1)))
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
