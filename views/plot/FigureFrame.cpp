#include "views/plot/FigureFrame.h"

#include "views/plot/LayoutParts.h"
#include "views/plot/Legends.h"
#include "views/plot/Titles.h"
#include "views/plot/Wrapping.h"

namespace tensorscope {
namespace {

LegendPlace legendPlaceOf(const Figure& figure)
{
    return figure.style ? figure.style->edits.legend : LegendPlace::Below;
}

QString missingLegendRemark(std::size_t entries)
{
    return Text::tr("the legend of %1 entries does not fit, and was left out").arg(entries);
}

void placeTitle(FigureLayout& layout, const Figure& figure, QRectF& room)
{
    if (figure.style) {
        const Caption caption(figure.title, figure.note, room.width(), figure.style->mark.has_value());
        caption.placeAt(room.topLeft(), layout);
        return room.setTop(room.top() + caption.height);
    }
    const auto addTitle = [&](double height, const QString& title, const QString& note) {
        layout.titles.push_back({{room.topLeft(), QSizeF(room.width(), height)}, title, note});
        room.setTop(room.top() + height);
    };
    const bool wraps = figure.wrapsNote && !fitsBesideTitle(room.width(), figure.title, figure.note);
    if (!figure.title.isEmpty() || (!figure.note.isEmpty() && !wraps))
        addTitle(titleHeight, figure.title, wraps ? QString() : figure.note);
    if (wraps)
        addTitle(textLine - 2, {}, figure.note);
}

/// Short notes share a line. Those that would take more than a quarter of the room become remarks.
void placeFootnotes(FigureLayout& layout, const Figure& figure, QRectF& room)
{
    const QFont font = figureFont(figure.style && room.width() < 500 ? smallFontSize : tickFontSize);
    const double pitch = font.pixelSize() + 3;
    const auto mostLines = qsizetype(std::max(1.0, room.height() / 4 / pitch));
    QStringList lines;
    for (const QString& note : figure.footnotes) {
        if (const QString joined = lines.value(lines.size() - 1) + "    " + note.simplified();
            !lines.isEmpty() && textWidth(joined, font) <= room.width()) {
            lines.back() = joined;
            continue;
        }
        const QStringList own = wrappedLines(note, font, room.width(), -1, layout.remarks);
        if (lines.size() + own.size() <= mostLines)
            lines << own;
        else
            layout.remarks << Text::tr("there is no room for the note \"%1\"").arg(note);
    }
    double top = room.bottom() - double(lines.size()) * pitch;
    if (!lines.isEmpty())
        room.setBottom(top - 2);
    for (const QString& line : std::as_const(lines)) {
        layout.texts.push_back({{room.left(), top, textWidth(line, font), pitch}, line, font});
        top += pitch;
    }
}

void placeOuterLegend(FigureLayout& layout, const std::vector<LegendEntry>& entries, LegendPlace place,
                      QRectF& room)
{
    constexpr double largestShare = 0.42;
    const bool isBeside = place == LegendPlace::Right;
    const QSizeF most = isBeside ? QSizeF(room.width() * largestShare, room.height() - 4)
                                 : QSizeF(room.width(), room.height() * largestShare);
    const std::optional<FigureLayout::PlacedLegend> whole = wholeLegend(most, entries, isBeside);
    if (!whole)
        return layout.remarks.append(missingLegendRemark(entries.size()));
    QRectF& rect = layout.legends.emplace_back(*whole).rect;
    const double centred = room.left() + std::floor((room.width() - rect.width()) / 2);
    if (isBeside) {
        rect.moveTopRight(room.topRight() + QPointF(0, 4));
        room.setRight(rect.left() - 8);
    } else if (place == LegendPlace::Above) {
        rect.moveTopLeft({centred, room.top()});
        room.setTop(rect.bottom());
    } else {
        rect.moveBottomLeft({centred, room.bottom()});
        room.setBottom(rect.top() - 2);
    }
}

} // namespace

QRectF placeFrame(FigureLayout& layout, const Figure& figure, const std::vector<LegendEntry>& legend)
{
    // On paper, the page has margins of its own.
    QRectF room = (layout.bounds - (figure.style ? QMarginsF(4, 3, 4, 3) : figure.padding)).toRect();
    placeTitle(layout, figure, room);
    placeFootnotes(layout, figure, room);
    const LegendPlace place = legendPlaceOf(figure);
    if (!figure.style && !legend.empty()) {
        room.setBottom(layout.legends.emplace_back(elidedLegend(room, legend)).rect.top() - 2);
    } else if (place <= LegendPlace::Right) {
        if (!legend.empty())
            placeOuterLegend(layout, legend, place, room);
    } else if (legend.size() > figure.legend.size()) {
        // The keys of colour bars stay, wherever the figure's own entries go.
        placeOuterLegend(layout, {legend.begin() + std::ssize(figure.legend), legend.end()},
                         LegendPlace::Below, room);
    }
    return room;
}

void placeInnerLegend(FigureLayout& layout, const Figure& figure)
{
    const LegendPlace place = legendPlaceOf(figure);
    if (place <= LegendPlace::Right || place == LegendPlace::None || figure.legend.empty())
        return;
    const bool isLeft = place == LegendPlace::TopLeft || place == LegendPlace::BottomLeft;
    const bool isTop = place == LegendPlace::TopLeft || place == LegendPlace::TopRight;
    const auto nearness = [&](const FigureLayout::PlacedPanel& panel) {
        return std::pair(panel.cell.top() * (isTop ? -1 : 1), panel.cell.left() * (isLeft ? -1 : 1));
    };
    const QRectF room = std::ranges::max(layout.panels, {}, nearness).area.adjusted(6, 4, -6, -4);
    std::optional<FigureLayout::PlacedLegend> whole = wholeLegend(room.size(), figure.legend, true);
    if (!whole)
        return layout.remarks.append(missingLegendRemark(figure.legend.size()));
    whole->rect.moveTo(isLeft ? room.left() : room.right() - whole->rect.width(),
                       isTop ? room.top() : room.bottom() - whole->rect.height());
    whole->isInside = true;
    layout.legends.push_back(*whole);
}

} // namespace tensorscope
