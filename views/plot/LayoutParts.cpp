#include "views/plot/LayoutParts.h"

#include "model/core/Text.h"
#include "views/common/Elision.h"
#include "views/plot/Titles.h"

#include <numeric>

namespace tensorscope {
namespace {

constexpr double barThickness = 12;
constexpr double tallestBar = 420;
constexpr double barTickDensity = 0.75;

/// At the foot of `room`, in as many columns as fit. Entries that would crowd out the panels are counted.
FigureLayout::PlacedLegend legendIn(const QRectF& room, const std::vector<LegendEntry>& all)
{
    constexpr double iconRoom = legendIconWidth + 7;
    const QFontMetricsF metrics(figureFont(tickFontSize));
    const int mostRows = std::max(2, int(room.height() * 0.35 / legendLineHeight));
    const int mostColumns = std::clamp(int(room.width() / 45), 1, int(all.size()));

    // Long names are shortened, within reason, before any entry is left out.
    constexpr double shortestLabel = 150;
    const int neededColumns = (int(all.size()) + mostRows - 1) / mostRows;
    const double share = (room.width() + legendColumnGap) / neededColumns - legendColumnGap - iconRoom - 1;
    const double labelRoom = std::min(std::max(share, shortestLabel), room.width() - iconRoom - 1);
    QStringList labels;
    for (const LegendEntry& entry : all)
        labels << entry.label.simplified();
    const NameSet names(labels);
    labels.resize(std::min<qsizetype>(labels.size(), mostColumns * mostRows));
    for (QString& label : labels)
        label = elidedAmong(names, label, figureFont(tickFontSize), labelRoom);
    for (int columns = mostColumns;; --columns) {
        const std::size_t count = std::min<std::size_t>(all.size(), columns * mostRows);
        std::vector<LegendEntry> entries(all.begin(), all.begin() + std::ptrdiff_t(count));
        for (std::size_t index = 0; index < count; ++index)
            entries[index].label = labels[qsizetype(index)];
        if (count < all.size())
            entries.back() = {elidedAmong({}, Text::tr("and %1 more").arg(all.size() - count + 1),
                                          figureFont(tickFontSize), labelRoom)};
        std::vector<double> widths(columns);
        for (std::size_t index = 0; index < count; ++index) {
            const QString& label = entries[index].label;
            widths[index % columns] =
                std::max(widths[index % columns], std::ceil(metrics.horizontalAdvance(label)) + iconRoom);
        }
        const double width = std::reduce(widths.begin(), widths.end()) + (columns - 1) * legendColumnGap;
        const int height = (int(count) + columns - 1) / columns * legendLineHeight;
        if (width <= room.width() || columns == 1)
            return {QRectF(room.left(), room.bottom() - height, width, height), columns, std::move(entries)};
    }
}

} // namespace

QString elided(const QString& text, int fontSize, double width)
{
    return text.isEmpty()
             ? text
             : QFontMetricsF(figureFont(fontSize)).elidedText(text.simplified(), Qt::ElideMiddle, width);
}

PlacedAxis ticksAlong(const Axis& axis, double length, Qt::Orientation direction, bool hasLabels)
{
    PlacedAxis placed;
    if (!hasLabels && !axis.hasGrid)
        return placed;
    for (const auto& [value, label] :
         axis.ticks ? axis.ticks(length) : axisTicks(axis.scale, axis.format, length, direction)) {
        const double fraction = axis.scale.fractionOf(value);
        if (std::abs(fraction - 0.5) < 0.5 + 1e-6 && (!axis.ticked || axis.ticked->contains(value)))
            placed.ticks.push_back({std::clamp(axis.isReversed ? 1 - fraction : fraction, 0.0, 1.0),
                                    hasLabels ? label : QString()});
    }
    return placed;
}

double fitUpright(PlacedAxis& axis, double length, double mostWidth)
{
    constexpr int smallFontSize = 9;
    const auto pitch = [&](const FigureLayout::Tick& a, const FigureLayout::Tick& b) {
        return std::abs(a.fraction - b.fraction) * length + 0.01;
    };
    if (axis.ticks.size() > 3 && pitch(axis.ticks[0], axis.ticks[1]) < tickFontSize + 1)
        axis.fontSize = smallFontSize;
    const QFontMetricsF metrics(figureFont(axis.fontSize));
    double widest = 0;
    QStringList labels;
    std::ranges::transform(axis.ticks, std::back_inserter(labels), &FigureLayout::Tick::label);
    const NameSet names(labels);
    const FigureLayout::Tick* previous = nullptr;
    for (FigureLayout::Tick& tick : axis.ticks) {
        if (previous && pitch(*previous, tick) < axis.fontSize)
            tick.label.clear();
        else
            previous = &tick;
        const double width = metrics.horizontalAdvance(tick.label);
        if (width > mostWidth)
            tick.label = elidedAmong(names, tick.label, figureFont(axis.fontSize), mostWidth);
        widest = std::max(widest, std::min(width, mostWidth));
    }
    return std::ceil(widest);
}

void fitLevel(PlacedAxis& axis, const QRectF& rect, Interval& free)
{
    const QFontMetricsF metrics(figureFont(tickFontSize));
    std::ranges::sort(axis.ticks, {}, &FigureLayout::Tick::fraction);
    for (FigureLayout::Tick& tick : axis.ticks) {
        const double centre = rect.left() + tick.fraction * rect.width();
        const double half = metrics.horizontalAdvance(tick.label) / 2;
        if (centre - half < free.low || centre + half > free.high)
            tick.label.clear();
        else if (half > 0)
            free.low = centre + half + 3;
    }
}

std::vector<LegendEntry> keysOf(const SpecialValues& special)
{
    std::vector<LegendEntry> keys;
    for (const auto& [color, name] : special.keys())
        keys.push_back({.label = name, .fill = QColor(color)});
    return keys;
}

QRectF placeFrame(FigureLayout& layout, const Figure& figure, const std::vector<LegendEntry>& legend)
{
    QRectF room = (layout.bounds - figure.padding).toRect();
    const auto addTitle = [&](double height, const QString& title, const QString& note) {
        layout.titles.push_back({{room.topLeft(), QSizeF(room.width(), height)}, title, note});
        room.setTop(room.top() + height);
    };
    const bool wraps = figure.wrapsNote && !fitsBesideTitle(room.width(), figure.title, figure.note);
    if (!figure.title.isEmpty() || (!figure.note.isEmpty() && !wraps))
        addTitle(titleHeight, figure.title, wraps ? QString() : figure.note);
    if (wraps)
        addTitle(textLine - 2, {}, figure.note);

    if (!figure.footnotes.isEmpty()) {
        const QFontMetricsF metrics(figureFont(tickFontSize));
        // A note that fits on a line stays on one.
        QStringList shown = figure.footnotes.mid(0, 12);
        for (QString& note : shown) {
            if (metrics.horizontalAdvance(note) < room.width())
                note.replace(' ', QChar::Nbsp);
        }
        layout.footnotes = shown.join("    ");
        const double line = std::ceil(metrics.lineSpacing());
        const double most = std::max(1.0, std::floor(room.height() / 4 / line)) * line;
        const double height = std::min(
            std::ceil(metrics.boundingRect(room, Qt::TextWordWrap, layout.footnotes).height()), most);
        layout.footnoteRect = {room.left(), room.bottom() - height, room.width(), height};
        room.setBottom(layout.footnoteRect.top() - 2);
    }
    if (!legend.empty())
        room.setBottom(layout.legends.emplace_back(legendIn(room, legend)).rect.top() - 2);
    return room;
}

double uprightBarWidth(const ColorBar& bar)
{
    PlacedAxis axis = ticksAlong({bar.colors.scale()}, tallestBar * barTickDensity, Qt::Vertical, true);
    return barGap + barThickness + tickGap + fitUpright(axis, tallestBar);
}

double placeUprightBar(FigureLayout& layout, const ColorBar& bar, QRectF room)
{
    const double spare = std::floor(std::max(0.0, room.height() - tallestBar) / 2);
    room.adjust(barGap, spare, 0, -spare);
    const std::vector<LegendEntry> keys = keysOf(bar.special);
    const double keysHeight = double(keys.size()) * legendLineHeight;
    if (!keys.empty() && keysHeight <= room.height()) {
        const double top = bar.special.areAll ? room.top() : room.bottom() - keysHeight;
        layout.legends.push_back({{room.left() - 3, top, room.width() + 3, keysHeight}, 1, keys});
        room.setBottom(top - 8);
    }
    if (!bar.label.isEmpty() && room.height() > 3 * textLine) {
        layout.titles.push_back({{room.topLeft(), QSizeF(room.width(), textLine)}, {}, bar.label});
        room.setTop(room.top() + textLine + 6);
    }
    if (bar.special.areAll || room.height() < textLine)
        return 0;
    PlacedAxis axis = ticksAlong({bar.colors.scale()}, room.height() * barTickDensity, Qt::Vertical, true);
    const double width = fitUpright(axis, room.height());
    layout.bars.push_back(
        {{room.topLeft(), QSizeF(barThickness, room.height())}, Qt::Vertical, bar.colors, axis});
    return barGap + barThickness + tickGap + width;
}

} // namespace tensorscope
