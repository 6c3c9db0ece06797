#include "views/heatmap/ModelInput.h"

#include "model/core/Text.h"
#include "model/heatmap/TensorSpec.h"
#include "views/common/OptionsPanel.h"
#include "views/export/FigureFile.h"

#include <QFileDialog>

namespace tensorscope {
namespace {

QStringList inputSuffixes()
{
    return {"npy", "png", "jpg", "jpeg"};
}

void askForInput(ViewContext& context, QWidget* parent)
{
    const QString filter = Text::tr("Arrays and pictures (*.%1)").arg(inputSuffixes().join(" *."));
    auto* dialog = new QFileDialog(parent, Text::tr("Choose the Model's Input"), {}, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [&context](const QString& path) {
        if (!takeModelInput(context, path))
            context.showMessage(Text::tr("A model's input must be an .npy, PNG or JPEG file"));
    });
    dialog->open();
}

} // namespace

bool takeModelInput(ViewContext& context, const QString& path)
{
    const std::optional<TensorAddress> part = selectedPart(context.snapshot(), context.workspace());
    if (!part || !inputSuffixes().contains(suffixOf(path)))
        return false;

    context.session.edit([&](Workspace& workspace) {
        const QString name = workspace.openSource(path);
        auto spec = workspace.spec<TensorSpec>();
        spec.activation.input = name;
        spec.activation.text.clear();
        workspace.setSpec(spec);
        showActivations(workspace, *part, spec.activation.layer);
    });
    return true;
}

QPushButton* addInputButton(ViewContext& context, OptionsPanel& panel)
{
    const auto ask = [&context, &panel] { askForInput(context, panel.window()); };
    return panel.addButton(
        Text::tr("Choose Input…"), ask,
        Text::tr("A picture or an .npy file to run the model on. You can also drop one here."));
}

void showActivations(Workspace& workspace, const TensorAddress& part, const QString& layer)
{
    auto spec = workspace.spec<TensorSpec>();
    spec.activation.layer = layer;
    workspace.setSpec(spec);
    workspace.selection = part;
    workspace.page = pageName::tensor;
}

} // namespace tensorscope
