#include "views/plot/Bars.h"

namespace tensorscope {

void paintBars(QPainter& painter, const QRectF& area, std::span<const std::int64_t> counts,
               const std::function<QColor(double)>& colorAt)
{
    if (counts.empty())
        return;
    const double tallest = std::log1p(double(std::ranges::max(counts)));
    const auto buckets = double(counts.size());
    for (std::size_t bucket = 0; bucket < counts.size(); ++bucket) {
        if (counts[bucket] == 0)
            continue;
        const double height = std::max(1.0, area.height() * std::log1p(double(counts[bucket])) / tallest);
        const double left = std::round(area.left() + area.width() * double(bucket) / buckets);
        const double right = std::round(area.left() + area.width() * double(bucket + 1) / buckets);
        painter.fillRect(QRectF(left, area.bottom() - height, right - left, height),
                         colorAt((double(bucket) + 0.5) / buckets));
    }
}

Figure histogramStrip(std::vector<std::int64_t> counts, const ValueScale& scale, const ColorScale& colors,
                      Interval chosen, bool hasFocus)
{
    Panel panel = Panel::bare(
        [=, counts = std::move(counts)](QPainter& painter, const QRectF& area, const Theme& theme) {
            paintBars(painter, area.adjusted(0, 0, 0, -6), counts, [&](double fraction) {
                return withAlpha(theme.mutedText, chosen.contains(scale.valueAt(fraction)) ? 0.75 : 0.28);
            });
            for (int x = 0; x < area.width(); ++x)
                painter.fillRect(QRectF(area.left() + x, area.bottom() - 5, 1, 5),
                                 QColor(colors.colorOf(scale.valueAt(x / area.width()))));

            const double knob = hasFocus ? 4 : 3;
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(QPen(theme.accent, 1.5));
            painter.setBrush(theme.accent);
            for (const double end : {chosen.low, chosen.high}) {
                if (!std::isfinite(end))
                    continue;
                const double x = area.left() + std::clamp(scale.fractionOf(end), 0.0, 1.0) * area.width();
                painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
                painter.drawEllipse(QPointF(x, area.top()), knob, knob);
            }
        });
    panel.x = {scale};
    return {.panels = {panel}, .padding = {8, 0, 8, 0}};
}

} // namespace tensorscope
