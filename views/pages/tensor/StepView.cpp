#include "views/pages/tensor/StepView.h"

#include "model/run/RunState.h"
#include "views/pages/tensor/MeshView.h"
#include "views/pages/tensor/ProjectionView.h"
#include "views/pages/tensor/SpectrumView.h"
#include "views/projection/ProjectionRecipe.h"

namespace tensorscope {

StepView::StepView(ViewContext& context, OptionsPanel& panel)
    : m_context(context)
    , m_panel(panel)
{
    addWidget(m_problem);
}

void StepView::showProblem(const Error& error, const QString& heading)
{
    const bool isStopped = error.kind() == Error::Kind::Cancelled;
    m_problem->setText(heading,
                       isStopped ? tr("The work was stopped. Press F5 to begin again.") : sentence(error));
    setCurrentWidget(m_problem);
}

StepView* makeStepView(TensorView view, ViewContext& context, OptionsPanel& panel)
{
    if (view == TensorView::Spectrum)
        return new SpectrumView(context, panel);
    if (view == TensorView::Projection)
        return new ProjectionView(context, panel);
    return new MeshView(context, panel);
}

FigureRecipe stepViewRecipe(TensorView view, const TensorStep& tensor, const Workspace& workspace)
{
    if (view == TensorView::Spectrum) {
        const auto spec = workspace.spec<SpectrumSpec>();
        return spectrumRecipe(spectrumRequestOf(tensor, tensor.known->tensor, spec), spec.isLinear);
    }
    if (view == TensorView::Projection) {
        const ProjectionSpec spec =
            workspace.spec<ProjectionSpec>().forTensor(commandLineName(tensor.address()));
        return projectionRecipe(projectionRequestOf(tensor, spec), spec);
    }
    return meshRecipe(tensor, workspace.spec<MeshSpec>());
}

} // namespace tensorscope
