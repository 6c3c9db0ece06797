#include "views/pages/curves/summaries/Waveform.h"

#include "model/sound/Sound.h"

namespace tensorscope {

Waveform Waveform::of(const Tensor& clip)
{
    const Sound sound = decodeSound(clip.readStrings().value(0));
    return {sound.description(), sound.seconds(), sound.envelope(2000)};
}

Panel Waveform::panel(int colorIndex) const
{
    Interval reach{-1, 1};
    for (const Interval& stretch : envelope)
        reach.include(stretch);
    Panel plot{{ValueScale({0, seconds}), TickFormat::Seconds, {}, true},
               {ValueScale(reach), TickFormat::Number, {}, true}};
    plot.paint = [stretches = envelope, reach, colorIndex](QPainter& painter, const QRectF& area,
                                                           const Theme& theme) {
        // A bar for each pixel: the outline of so jagged a shape would be slow to fill.
        const auto count = std::ssize(stretches);
        const auto bars = std::min(count, std::ptrdiff_t(area.width()));
        for (std::ptrdiff_t bar = 0; bar < bars; ++bar) {
            Interval span;
            for (auto stretch = count * bar / bars; stretch < count * (bar + 1) / bars; ++stretch)
                span.include(stretches[stretch]);
            if (span.isEmpty())
                continue;
            const double width = area.width() / double(bars);
            const double top = area.bottom() - reach.fractionOf(span.high) * area.height();
            painter.fillRect(QRectF(area.left() + double(bar) * width, top - 0.5, width,
                                    span.size() / reach.size() * area.height() + 1),
                             theme.runColor(colorIndex));
        }
    };
    return plot;
}

} // namespace tensorscope
