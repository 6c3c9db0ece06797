#include "views/pages/density/PaneGrid.h"

namespace tensorscope::nerf {
namespace {

/// A cell of an even grid over `area`, less a line for the dividers.
QRect cellOf(const QRect& area, int columns, int rows, int index)
{
    const auto [row, column] = std::div(index, columns);
    const QPoint corner(area.width() * column / columns, area.height() * row / rows);
    const QPoint next(area.width() * (column + 1) / columns, area.height() * (row + 1) / rows);
    return {area.topLeft() + corner, area.topLeft() + next - QPoint(2, 2)};
}

} // namespace

PaneGrid::PaneGrid(Activity& activity)
    : m_scene(new SceneView(activity, this))
{
    for (int axis = 0; axis < 3; ++axis)
        m_slices[axis] = new SlicePane(Text::tr("%1 slice").arg(axisName(axis)), this);
    m_slices[3] = new SlicePane(Text::tr("oblique slice"), this);
    setMinimumSize(360, 260);
    place();
}

Pane& PaneGrid::pane(DensitySpec::Pane which) const
{
    if (which == DensitySpec::Pane::Scene)
        return *m_scene;
    return *m_slices.at(std::size_t(which));
}

void PaneGrid::arrange(bool hasOblique, DensitySpec::Pane maximised)
{
    if (maximised == DensitySpec::Pane::Oblique && !hasOblique)
        maximised = DensitySpec::Pane::None;
    if (std::tie(hasOblique, maximised) == std::tie(m_hasOblique, m_maximised))
        return;
    m_hasOblique = hasOblique;
    m_maximised = maximised;
    place();
}

void PaneGrid::setColorBar(const ColorScale& colors, const QString& label, SpecialValues special)
{
    m_colorBar = {colors, label, special};
    update(width() - colorBarWidth, 0, colorBarWidth, height());
}

void PaneGrid::resizeEvent(QResizeEvent*)
{
    place();
}

void PaneGrid::place()
{
    const QRect area(0, 0, width() - colorBarWidth + 1, height() + 1);
    std::array<QRect, 5> places;
    QRect& scenePlace = places[int(DensitySpec::Pane::Scene)];
    if (m_maximised != DensitySpec::Pane::None) {
        places[int(m_maximised)] = cellOf(area, 1, 1, 0);
    } else if (m_hasOblique || area.height() >= 640) {
        // With room for it, the scene is the large picture and the slices stand beside it.
        const int columns = m_hasOblique ? 2 : 1;
        const int rows = m_hasOblique ? 2 : 3;
        const int side = std::min(columns * (area.height() / rows + 20), area.width() * 3 / 5);
        scenePlace = cellOf(area.adjusted(0, 0, -side, 0), 1, 1, 0);
        for (int index = 0; index < columns * rows; ++index)
            places[index] = cellOf(area.adjusted(area.width() - side, 0, 0, 0), columns, rows, index);
    } else {
        scenePlace = cellOf(area, 2, 2, 0);
        for (int axis = 0; axis < 3; ++axis)
            places[axis] = cellOf(area, 2, 2, axis + 1);
    }

    for (int index = 0; index < std::ssize(places); ++index) {
        Pane& placed = pane(DensitySpec::Pane(index));
        if (places[index].isValid())
            placed.setGeometry(places[index]);
        placed.setMaximised(int(m_maximised) == index);
        placed.setVisible(places[index].isValid());
    }
    update();
}

void PaneGrid::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    const Figure key{.colorBars = {m_colorBar}, .padding = {0, 14, 0, 14}};
    m_painter.paint(*this, key, layOut(key, QRectF(width() - colorBarWidth, 0, colorBarWidth, height())),
                    theme);

    QPainter painter(this);
    painter.setPen(theme.grid);
    for (const Pane* child : findChildren<Pane*>()) {
        if (child->isVisible())
            painter.drawRect(child->geometry().adjusted(-1, -1, 0, 0));
    }
}

} // namespace tensorscope::nerf
