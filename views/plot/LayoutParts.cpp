#include "views/plot/LayoutParts.h"

#include "model/core/Text.h"
#include "views/common/Elision.h"
#include "views/plot/Wrapping.h"

namespace tensorscope {
namespace {

constexpr double barThickness = 12;
constexpr double tallestBar = 420;
constexpr double barTickDensity = 0.75;

std::ptrdiff_t labelCount(const PlacedAxis& axis)
{
    return std::ranges::count_if(axis.ticks,
                                 [](const FigureLayout::Tick& tick) { return !tick.label.isEmpty(); });
}

Interval labelSpan(const FigureLayout::Tick& tick, const QRectF& rect, int fontSize)
{
    const double centre = rect.left() + tick.fraction * rect.width();
    const double half = QFontMetricsF(figureFont(fontSize)).horizontalAdvance(tick.label) / 2;
    return {centre - half, centre + half};
}

/// Keeps every `stride`th of the labels that lie in `free`. Says whether they then stay clear of each other.
bool thinLabels(PlacedAxis& axis, const QRectF& rect, const Interval& free, std::size_t stride)
{
    double taken = -std::numeric_limits<double>::infinity();
    std::size_t position = 0;
    for (FigureLayout::Tick& tick : axis.ticks) {
        const Interval span = labelSpan(tick, rect, axis.fontSize);
        if (tick.label.isEmpty() || span.low < free.low || span.high > free.high || position++ % stride != 0)
            tick.label.clear();
        else if (std::exchange(taken, span.high + 3) > span.low)
            return false;
    }
    return true;
}

PlacedAxis thinnedTicks(PlacedAxis axis, const QRectF& rect, const Interval& free)
{
    std::ranges::sort(axis.ticks, {}, &FigureLayout::Tick::fraction);
    for (std::size_t stride = 1;; ++stride) {
        if (PlacedAxis thinned = axis; thinLabels(thinned, rect, free, stride))
            return thinned;
    }
}

} // namespace

double fitName(PlacedAxis& axis, const QString& name, double length, QStringList* remarks)
{
    constexpr qsizetype mostLines = 3;
    const QFont font = figureFont(axisNameFontSize);
    axis.label = remarks ? wrappedLines(name, font, length, mostLines, *remarks).join('\n')
                         : QFontMetricsF(font).elidedText(name.simplified(), Qt::ElideMiddle, length);
    return name.isEmpty() ? 0 : textLine * double(axis.label.count('\n') + 1);
}

PlacedAxis ticksAlong(const Axis& axis, double length, Qt::Orientation direction, bool hasLabels)
{
    PlacedAxis placed;
    if (!hasLabels && !axis.hasGrid)
        return placed;
    // A lone tick gives no scale, so those of a longer axis are tried.
    for (const double stretch : {1, 2, 4, 8}) {
        placed.ticks.clear();
        const double asked = length * stretch;
        for (const auto& [value, label] :
             axis.ticks ? axis.ticks(asked) : axisTicks(axis.scale, axis.format, asked, direction)) {
            const double fraction = axis.scale.fractionOf(value);
            if (std::abs(fraction - 0.5) < 0.5 + 1e-6 && (!axis.ticked || axis.ticked->contains(value)))
                placed.ticks.push_back({std::clamp(axis.isReversed ? 1 - fraction : fraction, 0.0, 1.0),
                                        hasLabels ? label : QString()});
        }
        if (placed.ticks.size() != 1)
            break;
    }
    return placed;
}

double fitUpright(PlacedAxis& axis, double length, double mostWidth, QStringList* remarks)
{
    const auto pitch = [&](const FigureLayout::Tick& a, const FigureLayout::Tick& b) {
        return std::abs(a.fraction - b.fraction) * length + 0.01;
    };
    const auto isTooWide = [&](const FigureLayout::Tick& tick) {
        return textWidth(tick.label, figureFont(axis.fontSize)) > mostWidth;
    };
    if ((axis.ticks.size() > 3 && pitch(axis.ticks[0], axis.ticks[1]) < tickFontSize + 1)
        || (remarks && std::ranges::any_of(axis.ticks, isTooWide)))
        axis.fontSize = smallFontSize;
    const QFont font = figureFont(axis.fontSize);
    const QFontMetricsF metrics(font);
    QStringList labels;
    std::ranges::transform(axis.ticks, std::back_inserter(labels), &FigureLayout::Tick::label);
    const NameSet names(labels);

    double widest = 0;
    const FigureLayout::Tick* previous = nullptr;
    for (FigureLayout::Tick& tick : axis.ticks) {
        QStringList lines{tick.label};
        if (remarks && isTooWide(tick))
            lines = wrappedLines(tick.label, font, mostWidth, 2, *remarks);
        else if (metrics.horizontalAdvance(tick.label) > mostWidth)
            lines = QStringList{elidedAmong(names, tick.label, font, mostWidth)};
        tick.label = lines.join('\n');
        const auto extraLines = previous ? previous->label.count('\n') + tick.label.count('\n') : 0;
        if (previous && pitch(*previous, tick) < axis.fontSize + double(extraLines) * metrics.height() / 2) {
            tick.label.clear();
            continue;
        }
        previous = &tick;
        for (const QString& line : std::as_const(lines))
            widest = std::max(widest, metrics.horizontalAdvance(line));
    }
    return std::ceil(widest);
}

PlacedAxis levelTicks(const Axis& axis, const QRectF& rect, Interval& free)
{
    PlacedAxis placed = thinnedTicks(ticksAlong(axis, rect.width(), Qt::Horizontal, true), rect, free);
    // Where fewer than two labels are left, finer ticks or smaller type may have two that fit.
    for (const int fontSize : {tickFontSize, smallFontSize}) {
        for (const double length : {rect.width(), 300.0, 600.0}) {
            if (labelCount(placed) >= 2 || placed.ticks.size() < 2)
                break;
            PlacedAxis other = ticksAlong(axis, length, Qt::Horizontal, true);
            other.fontSize = fontSize;
            other = thinnedTicks(other, rect, free);
            std::erase_if(other.ticks, [](const FigureLayout::Tick& tick) { return tick.label.isEmpty(); });
            if (other.ticks.size() >= 2)
                placed = other;
        }
    }
    for (const FigureLayout::Tick& tick : placed.ticks) {
        if (!tick.label.isEmpty())
            free.low = labelSpan(tick, rect, placed.fontSize).high + 3;
    }
    return placed;
}

std::vector<LegendEntry> keysOf(const SpecialValues& special)
{
    std::vector<LegendEntry> keys;
    for (const auto& [color, name] : special.keys())
        keys.push_back({.label = name, .fill = QColor(color)});
    return keys;
}

double uprightBarWidth(const ColorBar& bar)
{
    PlacedAxis axis = ticksAlong({bar.colors.scale()}, tallestBar * barTickDensity, Qt::Vertical, true);
    return barGap + barThickness + tickGap + fitUpright(axis, tallestBar);
}

double placeUprightBar(FigureLayout& layout, const ColorBar& bar, QRectF room, QStringList* remarks)
{
    const double spare = std::floor(std::max(0.0, room.height() - tallestBar) / 2);
    room.adjust(barGap, spare, 0, -spare);
    const std::vector<LegendEntry> keys = keysOf(bar.special);
    const double keysHeight = double(keys.size()) * legendLineHeight;
    double keysWidth = 0;
    if (!keys.empty() && keysHeight <= room.height()) {
        const double top = bar.special.areAll ? room.top() : room.bottom() - keysHeight;
        layout.legends.push_back({{room.left() - 3, top, room.width() + 3, keysHeight}, 1, keys});
        room.setBottom(top - 8);
        keysWidth = colorBarWidth - 6;
    }
    // In a file a long name stands along the bar, where it has room to be whole.
    const Caption caption({}, bar.label, room.width(), false);
    const bool isNameAlong = remarks && (caption.height > textLine || room.height() < 5 * textLine);
    if (!bar.label.isEmpty() && !isNameAlong && room.height() > 3 * textLine) {
        if (remarks)
            caption.placeAt(room.topLeft(), layout);
        else
            layout.titles.push_back({{room.topLeft(), QSizeF(room.width(), textLine)}, {}, bar.label});
        room.setTop(room.top() + textLine + 6);
    }
    if (bar.special.areAll)
        return keysWidth;
    if (room.height() < textLine) {
        if (remarks)
            *remarks << Text::tr("there is no room for the colour bar");
        return keysWidth;
    }
    PlacedAxis axis = ticksAlong({bar.colors.scale()}, room.height() * barTickDensity, Qt::Vertical, true);
    double width = fitUpright(axis, room.height());
    if (isNameAlong && !bar.label.isEmpty())
        width += 3 + fitName(axis, bar.label, room.height() + 8, remarks);
    layout.bars.push_back(
        {{room.topLeft(), QSizeF(barThickness, room.height())}, Qt::Vertical, bar.colors, axis});
    return std::max(keysWidth, barGap + barThickness + tickGap + width);
}

} // namespace tensorscope
