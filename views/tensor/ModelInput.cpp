#include "views/tensor/ModelInput.h"

#include "model/heatmap/TensorSpec.h"
#include "views/export/FigureFile.h"

namespace tensorscope {

bool takeModelInput(ViewContext& context, const QString& path)
{
    const std::optional<TensorAddress> part = selectedPart(context.snapshot(), context.workspace());
    if (!part || !QStringList{"npy", "png", "jpg", "jpeg"}.contains(suffixOf(path)))
        return false;

    context.session.edit([&](Workspace& workspace) {
        const QString name = workspace.openSource(path);
        auto spec = workspace.spec<TensorSpec>();
        spec.activation.input = name;
        workspace.setSpec(spec);
        showActivations(workspace, *part, spec.activation.layer);
    });
    return true;
}

void showActivations(Workspace& workspace, const TensorAddress& part, const QString& layer)
{
    auto spec = workspace.spec<TensorSpec>();
    spec.activation.layer = layer;
    workspace.setSpec(spec);
    workspace.selection = part;
    workspace.page = PageId::Tensor;
}

} // namespace tensorscope
