#include "app/commands/Commands.h"
#include "model/inference/MatrixProduct.h"
#include "model/run/RunState.h"
#include "readers/folders/NewestStep.h"
#include "views/heatmap/TensorRecipe.h"

namespace tensorscope {
namespace {

/// What `heatmap` and `activations` share: the flags of the Tensor page's figures, and writing them.
class TensorFigureCommand : public Command {
public:
    Needs needs() const override { return needsFor(m_output); }

protected:
    Fields figureOptions()
    {
        const Fields output{outputField(
            m_output, "OUT", Text::tr("A .png, .svg or .pdf figure, or the values as .npy or .csv"))};
        return output + m_spec.pictureFields() + m_figure.fields();
    }

    void write(const TensorChoice& choice, std::optional<Step> step, const Snapshot& snapshot,
               Console& console) const
    {
        const std::size_t position =
            step ? choice.track().exactPosition(*step) : choice.track().nearestPosition({});
        const FigureRecipe recipe =
            m_spec.trace.isEmpty() ? heatmapRecipe(choice, position, m_spec) : traceRecipe(choice, m_spec);
        withErrorPath(snapshot.paths().front(), [&] { console.write(recipe, m_figure, m_output, snapshot); });
    }

    TensorSpec m_spec;

private:
    FigureOptions m_figure;
    QString m_output;
};

class HeatmapCommand : public TensorFigureCommand {
public:
    Info info() const override
    {
        return {"heatmap", "PATH NAME", Text::tr("Draw a tensor"),
                "tensorscope heatmap model.pt conv1.weight -o filters.pdf"};
    }

    Fields options(Console& console) override
    {
        const Fields own{
            field("run", m_run, "R", Text::tr("The run, where several have that name")),
            field("step", m_step, "N", Text::tr("The step; the latest by default")),
        };
        return own + figureOptions() + console.rawOptions();
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        const Snapshot snapshot = console.openAt({arguments[0]}, m_step);
        write({snapshot, findTensor(snapshot, arguments[1], m_run, m_step, console.task())}, m_step, snapshot,
              console);
        return Done;
    }

private:
    QString m_run;
    std::optional<Step> m_step;
};

class ActivationsCommand : public TensorFigureCommand {
public:
    Info info() const override
    {
        return {"activations", "MODEL", Text::tr("Run a Keras model or a TensorFlow graph up to a layer"),
                "tensorscope activations model.h5 --input cat.png --layer conv2d_1 -o conv1.png"};
    }

    Fields options(Console&) override
    {
        return m_spec.activation.fields() + m_choice.fields() + figureOptions();
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        ActivationSpec& activation = m_spec.activation;
        if (!activation.hasInput())
            throw Error(Text::tr("say what to run the model on with --input FILE or --text WORDS"));
        if (!activation.input.isEmpty() && !activation.text.isEmpty())
            throw Error(Text::tr("give either --input or --text, and not both"));
        inference::prepareProducts();
        Workspace files;
        files.openSource(arguments[0]);
        if (!activation.input.isEmpty())
            activation.input = files.openSource(activation.input);
        for (QString& feed : activation.feeds) {
            const QString value = feed.section('=', 1);
            if (!value.isEmpty() && !attempt([&] { feedNumbers(value); }))
                feed = feed.section('=', 0, 0) + '=' + files.openSource(value);
        }
        if (activation.input == files.sources.front().name)
            throw Error(Text::tr("the model cannot be its own input"), arguments[0]);

        const Snapshot snapshot = console.open(files.sources);
        requireKnownStep(*snapshot.sources.front(), m_choice.step);
        const RunEntry entry = checkpointRun({{snapshot.sources.front()}}, m_choice.run);
        const TensorAddress part{entry.address.source, entry.address.run,
                                 partAt(*entry.run, m_choice.part, m_choice.step).name};
        write({snapshot, part, activation}, m_choice.step, snapshot, console);
        return Done;
    }

private:
    CheckpointChoice m_choice;
};

} // namespace

std::unique_ptr<Command> makeHeatmapCommand()
{
    return std::make_unique<HeatmapCommand>();
}

std::unique_ptr<Command> makeActivationsCommand()
{
    return std::make_unique<ActivationsCommand>();
}

} // namespace tensorscope
