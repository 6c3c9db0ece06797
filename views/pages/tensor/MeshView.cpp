#include "views/pages/tensor/MeshView.h"

namespace tensorscope {

MeshView::MeshView(ViewContext& context, OptionsPanel& panel)
    : StepView(context, panel)
{
    addWidget(m_scene);
    setCurrentWidget(m_scene);
    m_rows << panel.addSection(tr("3D"))
           << panel.addChoice(tr("Upwards"), {"y", "z"}, bindSpec(context.session, &MeshSpec::up));
    m_item = panel.addText(tr("Item"), "0", bindField<MeshSpec>(context.session, "item"),
                           tr("Which one of the batch, from 0"));
    m_rows << m_item;
    connect(&m_scene->view(), &nerf::SceneView::cameraMoved, this,
            bindSpec(context.session, &MeshSpec::camera).set);
}

void MeshView::display(const TensorStep& tensor)
{
    const std::int64_t item = m_context.workspace().spec<MeshSpec>().item;
    const Tensor& stored = tensor.known->tensor;
    for (QWidget* row : std::as_const(m_rows))
        m_panel.setRowVisible(row, row != m_item || item > 0
                                       || (stored.rank() == 3 && stored.shape().front() > 1));
    const auto load = [tensor, item](const Task& task) { return loadMesh(tensor, item, task); };
    m_feed.want({tensor.identity(), item}, load, [this](Result<LoggedMesh> mesh) {
        m_mesh = mesh ? std::optional(std::move(*mesh)) : std::nullopt;
        mesh ? draw() : showProblem(mesh.error(), tr("No mesh"));
    });
    draw();
}

void MeshView::draw()
{
    if (!m_mesh)
        return;
    const auto spec = m_context.workspace().spec<MeshSpec>();
    setCurrentWidget(m_scene);
    m_scene->display(meshFrame(*m_mesh, spec.item), meshScene(*m_mesh, spec.up, Theme::of(this)),
                     spec.camera.value_or(nerf::Camera()));
}

void MeshView::forget()
{
    m_feed.forget();
    m_scene->view().forget();
}

void MeshView::fit()
{
    m_context.session.editSpec<MeshSpec>([](MeshSpec& spec) { spec.camera.reset(); });
}

FigureRecipe MeshView::recipe(const TensorStep& tensor, const Workspace& workspace) const
{
    return meshRecipe(tensor, workspace.spec<MeshSpec>());
}

} // namespace tensorscope
