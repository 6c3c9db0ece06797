#pragma once

#include "app/cli/Command.h"
#include "views/heatmap/TensorRecipe.h"

namespace tensorscope {

/// What `heatmap` and `activations` share: the flags of the Tensor page's figures, and writing them.
class TensorFigureCommand : public Command {
public:
    Needs needs() const override { return needsFor(m_output); }

protected:
    Fields figureOptions()
    {
        const Fields output{outputField(
            m_output, "OUT", Text::tr("A .png, .svg or .pdf figure, or the values as .npy or .csv"))};
        return output + m_spec.fields() + m_figure.fields();
    }

    void write(const TensorChoice& choice, std::optional<Step> step, const Snapshot& snapshot,
               Console& console) const
    {
        checkLookFlags(console);
        const std::size_t position =
            step ? choice.track().exactPosition(*step) : choice.track().nearestPosition({});
        const FigureRecipe recipe =
            m_spec.trace.isEmpty() ? heatmapRecipe(choice, position, m_spec) : traceRecipe(choice, m_spec);
        withErrorPath(snapshot.paths().front(), [&] { console.write(recipe, m_figure, m_output, snapshot); });
    }

    void checkLookFlags(Console& console) const
    {
        const QStringList colors = namesOf(HeatmapSpec().fields());
        if (!m_spec.trace.isEmpty()) {
            console.refuseFlags({"step"}, Text::tr("with --over-steps"));
            return console.warnOfFlags(colors + QStringList{"zoom"}, Text::tr("with --over-steps"));
        }
        if (!m_output.isEmpty())
            console.requireFigureFor(colors + QStringList{"zoom", "mark", "overlay"}, m_output);
        if (m_spec.heatmap.range)
            console.warnOfFlags({"percentile"}, Text::tr("with --range"));
    }

    TensorSpec m_spec;
    FigureOptions m_figure;
    QString m_output;
};

} // namespace tensorscope
