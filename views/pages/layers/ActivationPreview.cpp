#include "views/pages/layers/ActivationPreview.h"

#include "views/common/Widgets.h"

namespace tensorscope {

ActivationPreview::ActivationPreview(ViewContext& context)
    : m_context(context)
{
    addWidget(m_pane);
    addWidget(m_problem);
    connect(m_pane, &HeatmapPane::zoomAsked, m_pane, &HeatmapPane::setZoom);
    connect(m_pane, &HeatmapPane::readout, this, context.showReadout);
    connect(m_pane, &HeatmapPane::cellClicked, this, &ActivationPreview::toggleChannel);
    hide();
}

void ActivationPreview::display(const std::optional<TensorAddress>& part)
{
    setVisible(part.has_value());
    if (!part) {
        forget();
        m_shown.reset();
        return m_pane->setScene(nullptr);
    }

    const TensorChoice choice(m_context.snapshot(), *part,
                              activationsOf(m_context.workspace(), part->source));
    const std::size_t position = choice.track().nearestPosition(m_context.cursorFor(*part));
    if (choice.isWaitingForInput())
        return;
    const auto work = [choice, position](const Task& task) {
        const TensorChoice::Loaded loaded = choice.load(position, task);
        return std::make_shared<Shown>(
            Shown{loaded, std::make_shared<Heatmap>(arrange(loaded, {}, task), task)});
    };
    m_runFeed.want(choice.identityAt(position), work, std::bind_front(&ActivationPreview::accept, this));
    draw();
}

void ActivationPreview::forget()
{
    m_runFeed.forget();
    m_sceneFeed.forget();
}

void ActivationPreview::accept(const Result<std::shared_ptr<Shown>>& shown)
{
    m_shown = shown.value_or(nullptr);
    emit outputChanged(m_shown ? &*m_shown->loaded.output : nullptr);
    setCurrentIndex(shown ? 0 : 1);
    if (shown)
        return draw();
    m_sceneFeed.forget();
    m_pane->setScene(nullptr);
    m_problem->setText(tr("This output cannot be computed"), sentence(shown.error()));
}

void ActivationPreview::draw()
{
    // About what the title, the ticks and the colour bar take.
    constexpr QSize frame(150, 90);
    if (!m_shown)
        return;
    const HeatmapSpec look = m_context.workspace().spec<TensorSpec>().heatmap;
    const auto work = [shown = m_shown, look,
                       room = (size() - frame).expandedTo({100, 60})](const Task& task) {
        return loadedScene(shown->loaded, shown->heatmap, look, {}, task, room);
    };
    m_sceneFeed.want(
        {m_shown->heatmap, look, size()}, work, [this](const Result<HeatmapScenePointer>& scene) {
            // A zoom lasts from step to step, for as long as it means the same cells.
            if (!scene || !m_pane->scene() || m_pane->scene()->mosaic.bounds() != (*scene)->mosaic.bounds())
                fit();
            m_pane->setScene(scene.value_or(nullptr));
        });
}

void ActivationPreview::toggleChannel(const Cell& cell)
{
    const bool isOneOfMany = m_pane->scene()->heatmap->arranged().tiles() > 1;
    if (!m_shown)
        return;
    m_context.session.edit([&](Workspace& workspace) {
        editActivations(workspace, m_shown->loaded.address.source, [&](ActivationSpec& spec) {
            spec.channel = isOneOfMany ? std::optional(int(cell.tile)) : std::nullopt;
        });
    });
}

std::optional<SettledChoice> ActivationPreview::settled() const
{
    return m_shown ? std::optional(SettledChoice::of(m_shown->loaded)) : std::nullopt;
}

void ActivationPreview::resizeEvent(QResizeEvent*)
{
    draw();
}

std::vector<FigureRecipe> previewFigures(const Snapshot& snapshot, const Workspace& workspace,
                                         const TensorAddress& part,
                                         const std::optional<SettledChoice>& settled)
{
    return tensorFigures(snapshot, workspace,
                         TensorChoice(snapshot, part, activationsOf(workspace, part.source)),
                         {workspace.spec<TensorSpec>().heatmap}, settled);
}

} // namespace tensorscope
