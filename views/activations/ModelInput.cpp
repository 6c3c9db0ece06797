#include "views/activations/ModelInput.h"

#include "model/compare/SideFlags.h"
#include "model/core/Paths.h"
#include "views/export/FigureFile.h"

namespace tensorscope {

void editInput(Session& session, const QStringList& sources, const std::function<void(ModelInput&)>& change)
{
    ModelInput input = sharedInput(session.workspace(), sources);
    change(input);
    session.edit([&](Workspace& workspace) {
        for (const QString& source : sources) {
            editActivations(workspace, source, [&](ActivationSpec& spec) {
                if (spec.input.text != input.text || spec.input.file != input.file)
                    spec.position.reset();
                spec.input = input;
            });
        }
    });
}

QStringList pictureSuffixes()
{
    return {"png", "jpg", "jpeg"};
}

bool isPictureFile(const QString& path)
{
    return pictureSuffixes().contains(suffixOf(path));
}

bool takeModelInput(Session& session, const QStringList& sources, const QString& path)
{
    if (sources.isEmpty() || (!isPictureFile(path) && suffixOf(path) != u"npy"))
        return false;
    editInput(session, sources, [&](ModelInput& input) {
        input.file = absolutePath(path);
        input.text.clear();
    });
    return true;
}

void showActivations(Workspace& workspace, const TensorAddress& part, const QString& layer,
                     const QString& page)
{
    editActivations(workspace, part.source, [&](ActivationSpec& spec) {
        spec.chooseLayer(layer);
        spec.view = ActivationSpec::View::Output;
    });
    workspace.selection = part;
    workspace.page = page;
}

QStringList checkpointFlags(const Snapshot& snapshot, const Side& side, const QString& prefix)
{
    const SideFlags flags = SideFlags::of(snapshot, side);
    QStringList words;
    if (!flags.run.isEmpty())
        words << "--" + prefix + "run=" + flags.run;
    if (!flags.part.isEmpty() && snapshot.findRun(side.address.runAddress())->parts.size() > 1)
        words << "--" + prefix + "part=" + flags.part;
    if (flags.step)
        words << "--" + prefix + "step=" + QString::number(*flags.step);
    return words;
}

QStringList activationsCommand(const Snapshot& snapshot, const Side& model, const ActivationSpec& spec)
{
    const QString path = snapshot.findSource(model.address.source)->spec.path;
    if (path.isEmpty())
        return {};
    return QStringList{"activations", path} + checkpointFlags(snapshot, model)
         + activationFlags(spec, snapshot);
}

} // namespace tensorscope
