#include "views/pages/density/PanePlaces.h"

#include "views/plot/FigureLayout.h"

namespace tensorscope::nerf {
namespace {

using Which = DensitySpec::Pane;

/// A cell of an even grid over `area`, less a line for the dividers.
QRect cellOf(const QRect& area, int columns = 1, int rows = 1, int index = 0)
{
    const auto [row, column] = std::div(index, columns);
    const QPoint corner(area.width() * column / columns, area.height() * row / rows);
    const QPoint next(area.width() * (column + 1) / columns, area.height() * (row + 1) / rows);
    return {area.topLeft() + corner, area.topLeft() + next - QPoint(2, 2)};
}

/// Takes a strip off the foot of `area`, or off its right side.
QRect takeFoot(QRect& area, int height)
{
    area.setHeight(area.height() - height);
    return {area.left(), area.bottom() + 1, area.width(), height};
}

QRect takeRight(QRect& area, int width)
{
    area.setWidth(area.width() - width);
    return {area.right() + 1, area.top(), width, area.height()};
}

} // namespace

bool PaneChoice::has(Which pane) const
{
    if (pane == Which::Oblique)
        return hasOblique;
    if (pane == Which::Render)
        return hasRender;
    return pane == Which::Ray ? hasRay : pane != Which::None;
}

PanePlaces::PanePlaces(const PaneChoice& choice, QSize room)
{
    const QRect whole({}, room + QSize(1, 1));
    if (choice.has(choice.maximised))
        placeMaximised(choice, whole);
    else if (choice.hasRender)
        placeAroundRender(choice, whole);
    else
        placeAroundScene(choice, whole);
}

QRect PanePlaces::takeColorBar(const QRect& area)
{
    QRect rest = area;
    colorBar = takeRight(rest, colorBarWidth).adjusted(-1, 0, -1, -1);
    return rest;
}

void PanePlaces::placeMaximised(const PaneChoice& choice, const QRect& whole)
{
    const bool showsDensity = choice.maximised != Which::Render && choice.maximised != Which::Ray;
    QRect area = showsDensity ? takeColorBar(whole) : whole;
    // A click in the render must show something.
    if (choice.maximised == Which::Render && choice.hasRay)
        (*this)[Which::Ray] = cellOf(takeFoot(area, std::min(area.height() * 3 / 10, 240)));
    (*this)[choice.maximised] = cellOf(area);
}

void PanePlaces::placeAroundScene(const PaneChoice& choice, const QRect& whole)
{
    QRect area = takeColorBar(whole);
    if (!choice.hasOblique && area.height() < 640) {
        (*this)[Which::Scene] = cellOf(area, 2, 2, 0);
        for (int axis = 0; axis < 3; ++axis)
            panes[axis] = cellOf(area, 2, 2, axis + 1);
        return;
    }
    // With room for it, the scene is the large picture and the slices stand beside it.
    const int columns = choice.hasOblique ? 2 : 1;
    const int rows = choice.hasOblique ? 2 : 3;
    const QRect side = takeRight(area, std::min(columns * (area.height() / rows + 20), area.width() * 3 / 5));
    (*this)[Which::Scene] = cellOf(area);
    for (int index = 0; index < columns * rows; ++index)
        panes[index] = cellOf(side, columns, rows, index);
}

void PanePlaces::placeAroundRender(const PaneChoice& choice, const QRect& whole)
{
    QRect area = whole;
    const int slices = choice.hasOblique ? 4 : 3;
    const int sliceHeight = std::min((area.width() - colorBarWidth) / slices + 10, area.height() * 2 / 5);
    const QRect row = takeColorBar(takeFoot(area, sliceHeight));
    for (int index = 0; index < slices; ++index)
        panes[index] = cellOf(row, slices, 1, index);

    if (choice.hasPhotograph) {
        // Three pictures in a row need width, and leave height for the ray.
        (*this)[Which::Scene] = cellOf(takeRight(area, area.width() * 3 / 10));
        if (choice.hasRay)
            (*this)[Which::Ray] = cellOf(takeFoot(area, area.height() * 2 / 5));
    } else {
        // The ray takes its room from the scene, so that the pixel stays under the pointer.
        QRect side = takeRight(area, area.width() / 2);
        if (choice.hasRay)
            (*this)[Which::Ray] = cellOf(takeFoot(side, std::min(side.height() * 9 / 20, 240)));
        (*this)[Which::Scene] = cellOf(side);
    }
    (*this)[Which::Render] = cellOf(area);
}

} // namespace tensorscope::nerf
