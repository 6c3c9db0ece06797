#pragma once

#include "views/pages/tensor/StepView.h"
#include "views/scene/MeshRecipe.h"

namespace tensorscope {

/// A logged mesh or point cloud in the 3D scene.
class MeshView : public StepView {
    Q_OBJECT

public:
    MeshView(ViewContext& context, OptionsPanel& panel);

    void display(const TensorStep& tensor) override;
    void forget() override;
    void fit() override;
    FigureRecipe recipe(const TensorStep& tensor, const Workspace& workspace) const override;

private:
    void draw();

    FramedScene* m_scene = new FramedScene(m_context.activity);
    QWidget* m_item;
    Feed<std::pair<TensorStep::Identity, std::int64_t>> m_feed{m_context.activity, tr("Reading the mesh")};
    std::optional<LoggedMesh> m_mesh;
};

} // namespace tensorscope
