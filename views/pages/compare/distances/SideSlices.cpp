#include "views/pages/compare/distances/SideSlices.h"

#include "views/slice/SlicePane.h"

namespace tensorscope {

SideSlices::SideSlices(ViewContext& context)
    : m_context(context)
{
    m_bar->setFixedWidth(colorBarWidth + 24);
    m_canvas->onOutdated = [this] { arrange(); };
    setLayout(hbox({{m_canvas, 1}, m_bar}));
}

void SideSlices::follow(const std::vector<Side>& sides)
{
    const DensitySpec spec = sharedDensitySpec(m_context.workspace());
    const CompareSpec::SliceAxis axis = m_context.workspace().spec<CompareSpec>().sliceAxis;
    const auto work = [snapshot = m_context.snapshot(), sides, spec, axis,
                       cache = m_cache](const Task& task) {
        return sideDensities(snapshot, sides, spec, axis, *cache, task);
    };
    m_feed.want({m_context.snapshot(), sides, settingsOf(spec), axis}, work,
                [this](Result<SideDensities> made) {
                    m_canvas->setFigure({}, made ? QString() : sentence(made.error()));
                    Figure bar{.padding = {0, 30, 4, 30}};
                    if (made)
                        bar.colorBars = {{made->resolved.colors, made->resolved.valueName(),
                                          nerf::specialValuesIn(made->pictures)}};
                    m_bar->setFigure(std::move(bar));
                    m_shown = made ? std::optional(std::move(*made)) : std::nullopt;
                    arrange();
                });
}

void SideSlices::arrange()
{
    const int count = m_shown ? int(m_shown->pictures.size()) : 0;
    while (std::ssize(m_panes) < count) {
        m_panes.push_back(new nerf::SlicePane(sideLetter(m_panes.size()), m_canvas));
        m_panes.back()->setMinimumSize(0, 0);
        m_panes.back()->linkTo(m_context);
    }
    const int columns = sideColumns(count, m_canvas->size());
    const QSize each(m_canvas->width() / columns,
                     m_canvas->height() / std::max(1, (count + columns - 1) / columns));
    for (int index = 0; index < std::ssize(m_panes); ++index) {
        nerf::SlicePane& pane = *m_panes[index];
        pane.setVisible(index < count);
        if (index >= count)
            continue;
        const nerf::ResolvedSpec& now = m_shown->resolved;
        pane.setGeometry({{index % columns * each.width(), index / columns * each.height()}, each});
        pane.setView({.plane = m_shown->plane,
                      .bounds = now.loadedField.bounds,
                      .zoom = now.spec.zoom.value_or(nerf::SliceZoom()),
                      .crosshair = now.crosshair,
                      .title = sideLetter(index),
                      .note = m_shown->notes[index],
                      .names = NameSet(m_shown->notes),
                      .colorLabel = now.valueName()});
        pane.setPicture(m_shown->pictures[index]);
    }
}

} // namespace tensorscope
