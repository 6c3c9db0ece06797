#include "views/pages/layers/ActivationPreview.h"

#include "views/common/Widgets.h"
#include "views/heatmap/TensorRecipe.h"

namespace tensorscope {

ActivationPreview::ActivationPreview(ViewContext& context)
    : m_context(context)
{
    addWidget(m_pane);
    addWidget(m_problem);
    connect(m_pane, &HeatmapPane::zoomAsked, m_pane, &HeatmapPane::setZoom);
    connect(m_pane, &HeatmapPane::readout, this, context.showReadout);
    hide();
}

void ActivationPreview::display(const std::optional<TensorAddress>& part)
{
    const auto spec = m_context.workspace().spec<TensorSpec>();
    setVisible(part && !spec.activation.input.isEmpty());
    if (isHidden())
        return forget();

    const TensorChoice choice(m_context.snapshot(), *part, spec.activation);
    const std::size_t position = choice.track().nearestPosition(m_context.cursorFor(*part));
    if (choice.isWaitingForInput())
        return;

    const auto work = [choice, position, look = spec.heatmap](const Task& task) {
        const TensorChoice::Loaded loaded = choice.load(position, task);
        const auto heatmap = std::make_shared<Heatmap>(arrange(loaded, {}, task), task);
        return makeHeatmapScene(heatmap, look, loaded.title, heatmapNote(loaded, heatmap->arranged(), {}),
                                task);
    };
    m_feed.want({choice.identityAt(position), spec.heatmap}, work,
                [this](const Result<HeatmapScenePointer>& scene) {
                    m_pane->setZoom(std::nullopt);
                    m_pane->setScene(scene.value_or(nullptr));
                    if (!scene)
                        m_problem->setText(tr("This output cannot be computed"), sentence(scene.error()));
                    setCurrentIndex(scene ? 0 : 1);
                });
}

} // namespace tensorscope
