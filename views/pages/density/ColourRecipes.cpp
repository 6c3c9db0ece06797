// Those of the Density page's recipes that need a field's colour.

#include "views/pages/density/DensityRecipes.h"
#include "views/render/RayChart.h"
#include "views/render/RenderFigures.h"

namespace tensorscope::nerf {

Recipes::Offer Recipes::offer(const Task& task) const
{
    if (!loadedField(task).field->hasColour())
        return {};
    if (!m_spec.frame)
        return {.hasColour = true};
    const ResolvedSpec known = resolved(task);
    return {.hasColour = true, .hasPhotograph = !known.chosenCamera()->photograph.isEmpty()};
}

FigureRecipe Recipes::render(double turn) const
{
    DensitySpec view{.model = m_spec.model, .background = m_spec.background};
    if (m_spec.frame) {
        view.camerasFile = m_spec.camerasFile;
        view.frame = m_spec.frame;
    } else {
        view.camera = m_spec.camera.value_or(Camera());
    }
    const Recipes bare(m_origin, view, m_cache);
    const auto prepare = [bare, turn](const FigureStyle& style, const Task& task) {
        return renderPainting(bare.resolved(task), turn, style, task);
    };
    return {.name = Text::tr("Render"),
            .command = QStringList{"render"} + originWords() + flagsOf(view),
            .prepare = prepare,
            .turned = [bare](double share) { return bare.render(share); },
            .isPixelsOnly = true,
            .panelCommand = command(view, {"--draw=render"})};
}

FigureRecipe Recipes::photograph() const
{
    const DensitySpec view{.model = m_spec.model,
                           .camerasFile = m_spec.camerasFile,
                           .frame = m_spec.frame,
                           .background = m_spec.background};
    const auto prepare = [bare = Recipes(m_origin, view, m_cache)](const FigureStyle& style,
                                                                   const Task& task) {
        return photographPainting(bare.resolved(task), style, task);
    };
    return {Text::tr("Render and photograph"), command(view, {"--draw=photograph"}), prepare};
}

FigureRecipe Recipes::ray() const
{
    DensitySpec view{.model = m_spec.model, .ray = m_spec.ray};
    if (m_spec.channel == Channel()) {
        view.scale = m_spec.scale;
        view.range = m_spec.range;
    }
    if (m_spec.ray && m_spec.ray->from.frame)
        view.camerasFile = m_spec.camerasFile;
    const auto traced = [bare = Recipes(m_origin, view, m_cache)](const Task& task) {
        ResolvedSpec known = bare.resolved(task);
        if (const std::optional<Error> problem = known.loadedField.field->colourProblem())
            throw Error(problem->cause(), known.loadedField.path);
        if (!known.ray)
            throw Error(Text::tr("say whose ray to draw, with --ray COLUMN,ROW,WIDTH,HEIGHT"));
        return known;
    };
    const auto prepare = [traced](const FigureStyle& style, const Task& task) {
        return rayPainting(traced(task), style);
    };
    const auto write = [traced](QIODevice& file, const Task& task) { writeRayCsv(file, *traced(task).ray); };
    return {
        Text::tr("Ray"), command(view, {"--draw=ray"}), prepare, {{Text::tr("Every sample"), "csv", write}}};
}

} // namespace tensorscope::nerf
