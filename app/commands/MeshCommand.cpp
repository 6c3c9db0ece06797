#include "app/commands/Commands.h"
#include "app/commands/TensorFlags.h"
#include "views/scene/MeshRecipe.h"

namespace tensorscope {
namespace {

class MeshCommand : public Command {
public:
    Info info() const override
    {
        return {"mesh", "PATH NAME", Text::tr("Draw a logged mesh or point cloud"),
                "tensorscope mesh logs/run1 surface --step 500 -o surface.png"};
    }

    Fields options(Console& console) override
    {
        const Fields output{
            outputField(m_output, "OUT", Text::tr("A .png, .svg or .pdf figure, or the mesh as .obj"))};
        return output + m_tensor.fields() + m_spec.fields() + m_figure.fields() + console.rawOptions();
    }

    Needs needs() const override
    {
        return needsFor(m_output) == Needs::Painter ? Needs::Display : Needs::Nothing;
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        const Snapshot snapshot = console.openAt({arguments[0]}, m_tensor.step);
        const QString vertices = arguments[1] + "_VERTEX";
        const bool isLogged = std::ranges::any_of(
            snapshot.runs(), [&](const RunEntry& entry) { return entry.run->logged.contains(vertices); });
        TensorStep tensor = m_tensor.find(snapshot, isLogged ? vertices : arguments[1], console.task());
        withErrorPath(snapshot.paths().front(), [&] {
            tensor.known = tensor.load(console.task());
            for (const QString& note : loadMesh(tensor, m_spec.item, console.task()).notes)
                console.warn(note);
            console.write(meshRecipe(tensor, m_spec), m_figure, m_output, snapshot);
        });
        return Done;
    }

private:
    TensorFlags m_tensor;
    MeshSpec m_spec;
    FigureOptions m_figure;
    QString m_output;
};

} // namespace

std::unique_ptr<Command> makeMeshCommand()
{
    return std::make_unique<MeshCommand>();
}

} // namespace tensorscope
