#include "views/plot/FigureLayout.h"

#include "views/plot/FigureEdits.h"
#include "views/plot/FigureFrame.h"
#include "views/plot/LayoutParts.h"
#include "views/plot/PanelGrid.h"

namespace tensorscope {
namespace {

bool hasRoom(const FigureLayout& layout, double width, double height)
{
    return std::ranges::all_of(layout.panels, [&](const FigureLayout::PlacedPanel& panel) {
        return panel.room.width() >= width && panel.room.height() >= height;
    });
}

/// The area of the data, counted as far less if something had to go for it.
double worthOf(const FigureLayout& layout)
{
    double area = 0;
    for (const FigureLayout::PlacedPanel& panel : layout.panels)
        area += panel.area.width() * panel.area.height();
    return layout.remarks.isEmpty() ? area : area / 2;
}

FigureLayout bestLayout(const Figure& figure, const QRectF& bounds, GridDetail detail)
{
    FigureLayout best = layOutGrid(figure, bounds, {detail});
    const bool isOneRow = std::cmp_greater_equal(figure.columns, figure.panels.size());
    if (isOneRow && figure.colorBars.size() > 1 && !hasRoom(best, 2 * colorBarWidth, 0))
        return layOutGrid(figure, bounds, {detail, true});
    if (!figure.style)
        return best;

    // A file is laid out once, so it can afford to try the other ways.
    const auto consider = [&](const GridPlan& plan, double leastGain) {
        if (FigureLayout other = layOutGrid(figure, bounds, plan); worthOf(other) > worthOf(best) * leastGain)
            best = std::move(other);
    };
    const std::vector<int> extras =
        figure.columns == 0 && figure.panels.size() > 1 ? std::vector{0, -1, 1} : std::vector{0};
    for (const int extra : std::span(extras).subspan(1))
        consider({detail, false, extra}, 1.05);
    if (figure.colorBars.size() == 1 || (isOneRow && !figure.colorBars.empty())) {
        for (const int extra : extras)
            consider({detail, true, extra}, 1.2);
    }
    return best;
}

FigureLayout layOutEdited(const Figure& figure, const QRectF& bounds)
{
    constexpr double narrowestWithText = 80;
    FigureLayout layout{bounds};
    if (figure.panels.empty()) {
        const QRectF room = placeFrame(layout, figure, figure.legend);
        for (const ColorBar& bar : figure.colorBars)
            placeUprightBar(layout, bar, room);
        return layout;
    }
    using enum GridDetail;
    for (const GridDetail detail : {Full, WithoutAxisNames, WithoutTicks, PanelsOnly}) {
        if (detail > PanelsOnly && bounds.width() < narrowestWithText)
            continue;
        layout = bestLayout(figure, bounds, detail);
        if (detail == WithoutAxisNames)
            layout.remarks << Text::tr("there is no room for the axes' names");
        else if (detail != Full)
            layout.remarks << (detail == WithoutTicks
                                   ? Text::tr("there is no room for the axes and the panels' titles")
                                   : Text::tr("there is no room for any text"));
        if (detail == WithoutTicks ? hasRoom(layout, 6, 6) : hasRoom(layout, 20, 20))
            break;
    }
    placeInnerLegend(layout, figure);
    layout.remarks.removeDuplicates();
    return layout;
}

} // namespace

FigureLayout layOut(const Figure& figure, const QRectF& bounds)
{
    return figure.style ? layOutEdited(edited(figure), bounds) : layOutEdited(figure, bounds);
}

} // namespace tensorscope
