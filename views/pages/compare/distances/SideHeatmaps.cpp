#include "views/pages/compare/distances/SideHeatmaps.h"

#include "views/heatmap/HeatmapPane.h"
#include "views/pages/compare/distances/DistancesRecipes.h"

namespace tensorscope {

SideHeatmaps::SideHeatmaps(ViewContext& context)
    : m_context(context)
{
    m_bar->setFixedWidth(colorBarWidth + 24);
    m_canvas->setMinimumHeight(150);
    m_canvas->onOutdated = [this] { arrange(); };
    setLayout(hbox({{m_canvas, 1}, m_bar}));
}

HeatmapPane* SideHeatmaps::makePane()
{
    auto* pane = new HeatmapPane(m_context.activity, m_canvas);
    pane->setMinimumSize(0, 0);
    connect(pane, &HeatmapPane::zoomAsked, this, [this](const std::optional<QRectF>& zoom) {
        editFraming([&](Framing& framing) { framing.zoom = zoom; });
    });
    connect(pane, &HeatmapPane::cellClicked, this, [this, pane](const Cell& cell) {
        const Shape index = pane->scene()->heatmap->arranged().indexOf(cell);
        editFraming([&](Framing& framing) { framing.toggleMark(index); });
    });
    connect(pane, &HeatmapPane::cellHovered, this, &SideHeatmaps::hover);
    connect(pane, &HeatmapPane::failed, this, [this](const Error& error) {
        if (error.kind() != Error::Kind::Cancelled)
            m_context.showMessage(sentence(error));
    });
    return pane;
}

void SideHeatmaps::follow(const std::shared_ptr<const Distances>& distances)
{
    const auto spec = m_context.workspace().spec<CompareSpec>();
    const auto look = m_context.workspace().spec<PairLook>();
    const Source source{distances, spec.tensor, spec.slice, look.framing.axes,
                        look.framing.axes ? look.framedShape : std::nullopt};
    const auto work = [=, earlier = source == m_source ? m_shown : SideScenes()](const Task& task) {
        return sideScenes(*distances, chosenTensorOf(*distances, spec), spec.slice, look, task,
                          earlier.scenes.empty() ? nullptr : &earlier);
    };
    m_feed.want({source, look.heatmap}, work, [this, source](const Result<SideScenes>& made) {
        m_source = source;
        m_shown = made.value_or(SideScenes());
        m_hovered.reset();
        m_canvas->setFigure({}, made ? QString() : sentence(made.error()));
        m_bar->setFigure(made ? Figure{.colorBars = {made->bar}, .padding = {0, 30, 4, 30}} : Figure());
        arrange();
        showFraming();
        emit picturesChanged();
    });
    showFraming();
}

void SideHeatmaps::arrange()
{
    const std::size_t count = m_shown.scenes.size();
    while (m_panes.size() < count)
        m_panes.push_back(makePane());
    const int columns = sideColumns(count, m_canvas->size());
    const QSize each(m_canvas->width() / columns,
                     m_canvas->height() / std::max(1, (int(count) + columns - 1) / columns));
    for (int index = 0; index < std::ssize(m_panes); ++index) {
        const HeatmapScenePointer scene = std::size_t(index) < count ? m_shown.scenes[index] : nullptr;
        m_panes[index]->setGeometry(
            {{index % columns * each.width(), index / columns * each.height()}, each});
        m_panes[index]->setScene(scene);
        m_panes[index]->setVisible(scene != nullptr);
        m_panes[index]->setAccessibleName(scene ? scene->title : QString());
    }
}

void SideHeatmaps::showFraming()
{
    const Framing framing = m_context.workspace().spec<PairLook>().framingFor(m_shown.shape);
    for (HeatmapPane* pane : m_panes) {
        pane->setZoom(framing.zoom);
        if (pane->scene())
            pane->setMark(m_hovered ? m_hovered : pane->scene()->heatmap->arranged().shownCell(framing.mark));
    }
}

void SideHeatmaps::editFraming(const std::function<void(Framing&)>& edit)
{
    if (!m_shown.scenes.empty())
        m_context.session.editSpec<PairLook>(
            [&](PairLook& look) { edit(look.framingToEdit(m_shown.shape)); });
}

void SideHeatmaps::arrangeAs(const Arrangement& axes)
{
    if (const Result<void> fits = attempt([&] { requireArrangement(axes, m_shown.shape); }); !fits) {
        m_context.showMessage(sentence(fits.error()));
        return emit picturesChanged();
    }
    editFraming([&](Framing& framing) {
        framing.rearrange(m_shown.scenes.front()->heatmap->arranged().arrangement(), axes);
    });
}

void SideHeatmaps::fit()
{
    editFraming([](Framing& framing) { framing.zoom.reset(); });
}

void SideHeatmaps::hover(const std::optional<Cell>& cell)
{
    m_hovered = cell;
    showFraming();
    if (!cell || m_shown.scenes.empty()) {
        m_readoutJob.cancel();
        return m_context.showReadout({});
    }
    const auto read = [scenes = m_shown.scenes, cell = *cell](const Task& task) {
        QString text = scenes.front()->heatmap->arranged().indexText(cell);
        for (const HeatmapScenePointer& scene : scenes)
            text += "   " + scene->title + " = " + scene->heatmap->arranged().valueText(cell, task);
        return text;
    };
    m_readoutJob.start(read, [this](const Result<QString>& text) {
        m_context.showReadout(text ? *text : text.error().message());
    });
}

} // namespace tensorscope
