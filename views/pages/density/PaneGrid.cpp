#include "views/pages/density/PaneGrid.h"

namespace tensorscope::nerf {

PaneGrid::PaneGrid(Activity& activity)
    : m_render(new RenderView(Text::tr("render"), activity, this))
    , m_scene(new SceneView(activity, this))
    , m_ray(new RayPane(this))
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
    if (which == DensitySpec::Pane::Render)
        return *m_render;
    if (which == DensitySpec::Pane::Ray)
        return *m_ray;
    return *m_slices.at(std::size_t(which));
}

void PaneGrid::arrange(const PaneChoice& choice)
{
    if (std::exchange(m_choice, choice) != choice)
        place();
}

void PaneGrid::setColorBar(const ColorScale& colors, const QString& label, SpecialValues special)
{
    m_colorBar = {colors, label, special};
    update(m_colorBarPlace);
}

void PaneGrid::resizeEvent(QResizeEvent*)
{
    place();
}

void PaneGrid::place()
{
    const PanePlaces places(m_choice, size());
    for (int index = 0; index < std::ssize(places.panes); ++index) {
        Pane& placed = pane(DensitySpec::Pane(index));
        const QRect& geometry = places.panes[index];
        if (geometry.isValid())
            placed.setGeometry(geometry);
        placed.setMaximised(int(m_choice.maximised) == index);
        placed.setVisible(geometry.isValid());
    }
    m_colorBarPlace = places.colorBar;
    update();
}

void PaneGrid::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    const Figure key{.colorBars = {m_colorBar}, .padding = {0, 14, 0, 14}};
    if (m_colorBarPlace.isValid())
        m_painter.paint(*this, key, layOut(key, m_colorBarPlace), theme);

    QPainter painter(this);
    painter.setPen(theme.grid);
    for (const Pane* child : findChildren<Pane*>()) {
        if (child->isVisible())
            painter.drawRect(child->geometry().adjusted(-1, -1, 0, 0));
    }
}

} // namespace tensorscope::nerf
