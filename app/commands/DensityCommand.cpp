#include "app/commands/Commands.h"
#include "app/commands/FieldReport.h"
#include "model/run/RunState.h"
#include "model/run/TensorTrack.h"
#include "views/export/FigureFile.h"
#include "views/pages/density/DensityRecipes.h"

namespace tensorscope {
namespace {

class DensityCommand : public Command {
public:
    Info info() const override
    {
        return {"density", "PATH", Text::tr("A NeRF's density: values, a slice, the 3D scene or the surface"),
                "tensorscope density logs/lego --bounds=-1.2,1.2 --resolution 256 -o lego.npy\n"
                "tensorscope density logs/lego --plane z=0.1 -o slice.pdf"};
    }

    Fields options(Console& console) override
    {
        const Fields own{
            outputField(m_output, "OUT",
                        Text::tr(".npy or .vti for values, .ply or .stl for the surface, or a figure")),
            field("plane", m_plane, "z=0.1",
                  Text::tr("A slice: AXIS=POSITION, A,B,C=D, or x, y, z or oblique to go through --at")),
            within({1, 1024},
                   field("stack", m_stack, "N", Text::tr("N slices across the axis that --plane names"))),
            choice("draw", m_drawing, {"density", "ray", "photograph", "render"},
                   Text::tr("What -o draws: the density, the chart of --ray, --frame beside its photograph, "
                            "or the render, for a sheet")),
            flag("fit", m_fitsContent, Text::tr("Fit the bounds to the content first")),
            field("tensor", m_tensor, "NAME", Text::tr("A tensor of rank 3, to show as a volume")),
        };
        return own + m_spec.fields() + m_choice.fields() + m_figure.fields() + console.rawOptions()
             + console.jsonOption();
    }

    Needs needs() const override
    {
        const bool isScene =
            figureFormatOf(m_output) && m_drawing == Drawing::Density && m_plane.isEmpty() && !m_stack;
        return isScene ? Needs::Display : needsFor(m_output);
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        checkFlags(console);
        const Snapshot snapshot = console.openAt(arguments, m_choice.step);
        const nerf::Origin origin = originIn(snapshot, console);
        const auto cache = std::make_shared<nerf::Cache>();
        nerf::LoadedField loadedField =
            nerf::loadField(snapshot, origin.address, origin.step, m_spec.model, *cache, console.task());
        warnOfField(console, loadedField);
        if (m_fitsContent && !loadedField.isStoredVolume()) {
            const double threshold =
                m_spec.threshold ? *m_spec.threshold : nerf::levelsOf(loadedField, {}, *cache).threshold;
            loadedField.bounds =
                nerf::fitToContent(*loadedField.field, loadedField.bounds, threshold, console.task());
            m_spec.model.bounds = loadedField.bounds;
        }
        if (m_plane == "oblique" && !m_spec.oblique)
            m_spec.oblique.emplace();

        console.write(recipeFrom(nerf::Recipes(origin, m_spec, cache)), m_figure, m_output, snapshot);
        report(loadedField, console);
        return Done;
    }

private:
    enum class Drawing { Density, Ray, Photograph, Render };

    void checkFlags(Console& console) const
    {
        const QStringList scene{"camera", "no-surface", "no-planes", "volume", "opacity", "frusta"};
        if (m_drawing != Drawing::Density) {
            const bool isRay = m_drawing == Drawing::Ray;
            QStringList idle =
                scene + QStringList{"plane",    "stack",      "resolution", "layer", "unit",   "distance",
                                    "colormap", "no-contour", "zoom",       "at",    "oblique"};
            idle << (isRay ? QStringList{"frame", "background"} : QStringList{"ray", "scale", "range"});
            if (!m_fitsContent)
                idle << "threshold";
            console.refuseFlags(idle,
                                isRay ? Text::tr("with --draw ray") : Text::tr("with --draw photograph"));
            return console.requireFigureFor({"scale", "range"}, m_output);
        }

        const bool isSurface = suffixOf(m_output) == u"ply" || suffixOf(m_output) == u"stl";
        QStringList look =
            scene + QStringList{"scale", "colormap", "range", "no-contour", "frame", "cameras", "ray"};
        if (m_plane.isEmpty() && !m_stack) {
            console.refuseFlags({"zoom"}, Text::tr("without --plane"));
            console.warnOfFlags({"background"}, Text::tr("without --draw photograph"));
            look << "at"
                 << "oblique";
        } else {
            console.refuseFlags(scene + QStringList{"frame", "background"}, Text::tr("on a slice"));
            if (!m_spec.ray)
                console.refuseFlags({"cameras"}, Text::tr("on a slice without --ray"));
            if (m_plane != u"oblique")
                console.refuseFlags({"oblique"}, Text::tr("on a slice, unless --plane is oblique"));
            if (m_stack || m_plane.contains('='))
                console.refuseFlags({"at"}, Text::tr("where --plane or --stack says where the slice lies"));
        }
        if (isSurface)
            console.warnOfFlags({"layer", "unit", "distance"},
                                Text::tr("on the surface, which is the density's"));
        else if (!m_fitsContent)
            look << "threshold";
        if (!m_spec.showsCloud)
            console.warnOfFlags({"opacity"}, Text::tr("without --volume"));
        if (!m_spec.channel.layer)
            console.warnOfFlags({"unit"}, Text::tr("without --layer"));
        if (!m_output.isEmpty())
            console.requireFigureFor(look, m_output);
    }

    nerf::Origin originIn(const Snapshot& snapshot, Console& console) const
    {
        for (const RunEntry& entry :
             snapshot.runsMatching(m_choice.run.isEmpty() ? QStringList() : QStringList{m_choice.run})) {
            if (!m_choice.part.isEmpty() || !entry.run->logged.contains(m_tensor))
                continue;
            const TensorAddress address{entry.address.source, entry.address.run, {}, m_tensor};
            const TensorTrack track(snapshot, address);
            return {snapshot, address,
                    m_choice.step ? track.stepAt(track.exactPosition(*m_choice.step)) : std::nullopt};
        }

        const CatalogPointer catalog = m_choice.catalog(snapshot, console);
        const RunEntry entry = checkpointRun(snapshot, m_choice.run);
        const TensorAddress address{entry.address.source, entry.address.run,
                                    partAt(*entry.run, m_choice.part, m_choice.step).name, m_tensor};
        if (!m_tensor.isEmpty()) {
            // Only so that a name which is not there is refused.
            const TensorTrack track(snapshot, address);
            track.load(track.nearestPosition(m_choice.step), console.task());
        }
        return {snapshot, address, m_choice.step};
    }

    FigureRecipe recipeFrom(const nerf::Recipes& recipes) const
    {
        if (m_drawing == Drawing::Render)
            return recipes.render();
        if (m_drawing != Drawing::Density)
            return m_drawing == Drawing::Ray ? recipes.ray() : recipes.photograph();
        const qsizetype pane = QStringList{"x", "y", "z", "oblique"}.indexOf(m_plane);
        if (m_stack) {
            if (!m_plane.isEmpty() && (pane < 0 || pane > 2))
                throw Error(Text::tr("a stack lies across an axis: write --plane x, y or z"));
            return recipes.stack(m_plane.isEmpty() ? 2 : int(pane), *m_stack);
        }
        if (m_plane.isEmpty())
            return recipes.scene();
        return pane >= 0 ? recipes.slice(DensitySpec::Pane(pane))
                         : recipes.slice(Spelling<nerf::Plane>::read(m_plane));
    }

    static void report(const nerf::LoadedField& loadedField, Console& console)
    {
        const QString bounds = Spelling<nerf::Box>::write(loadedField.bounds);
        if (!console.wantsJson()) {
            printField(console, loadedField);
            return console.print(Text::tr("bounds   %1").arg(bounds));
        }
        JsonWriter json;
        writeFieldMembers(json, loadedField);
        json.array("bounds", [&] {
            for (const Interval& range : loadedField.bounds) {
                json.value(range.low);
                json.value(range.high);
            }
        });
        json.finish(console.out());
    }

    QString m_output;
    Drawing m_drawing = Drawing::Density;
    QString m_plane;
    std::optional<int> m_stack;
    bool m_fitsContent = false;
    QString m_tensor;
    DensitySpec m_spec;
    CheckpointChoice m_choice;
    FigureOptions m_figure;
};

} // namespace

std::unique_ptr<Command> makeDensityCommand()
{
    return std::make_unique<DensityCommand>();
}

} // namespace tensorscope
