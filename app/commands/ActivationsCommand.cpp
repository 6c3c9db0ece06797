#include "app/cli/TextTable.h"
#include "app/commands/ActivationsJson.h"
#include "app/commands/Commands.h"
#include "app/commands/TensorFigureCommand.h"
#include "model/core/Paths.h"
#include "model/inference/MatrixProduct.h"
#include "model/spec/InputFiles.h"
#include "readers/folders/NewestStep.h"
#include "views/activations/NextTokensRecipe.h"
#include "views/activations/OverviewRecipe.h"
#include "views/activations/PartingRecipe.h"

namespace tensorscope {
namespace {

Side chosenModel(const SourcePointer& source, const CheckpointChoice& choice)
{
    requireKnownStep(*source, choice.step);
    const RunEntry entry = checkpointRun({{source}}, choice.run);
    const Part& part = partAt(*entry.run, choice.part, choice.step);
    return {{entry.address.source, entry.address.run, part.name}, checkpointAt(part, choice.step).step};
}

void printLayerReport(Console& console, const LayerReport& report)
{
    printTable(console, report.table.header, report.table.rows);
    console.print('\n' + printable(report.summary));
}

class ActivationsCommand : public TensorFigureCommand {
public:
    Info info() const override
    {
        return {"activations", "MODEL",
                Text::tr("Run a model on an input: one layer's output, or all layers' statistics"),
                "tensorscope activations model.h5 --input cat.png --layer conv2d_1 -o conv1.png"};
    }

    Fields options(Console& console) override
    {
        Fields against{field("against", m_otherPath, "MODEL",
                             Text::tr("Run this model too, and compare the two layer by layer"))};
        for (Field one : m_otherChoice.fields()) {
            one.help = Text::tr("--%1, for that model").arg(one.name);
            one.name.prepend("against-");
            against.push_back(one);
        }
        return m_activation.fields() + m_choice.fields() + against + figureOptions() + console.jsonOption();
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        requireFittingFlags(console);
        inference::prepareProducts();
        const Snapshot snapshot = open(arguments[0], console);
        const Side model = chosenModel(snapshot.sources.front(), m_choice);
        if (!m_otherPath.isEmpty())
            compare(snapshot, {model, chosenModel(snapshot.sources.back(), m_otherChoice)}, console);
        else if (m_activation.view == View::Output)
            writeOutput(snapshot, model, console);
        else
            report(snapshot, model, console);
        return Done;
    }

private:
    using View = ActivationSpec::View;

    void requireFittingFlags(const Console& console) const
    {
        const ModelInput& input = m_activation.input;
        if (!input.isSet())
            throw Error(Text::tr("say what to run the model on with --input FILE or --text WORDS"));
        if (!input.file.isEmpty() && !input.text.isEmpty())
            throw Error(Text::tr("give either --input or --text, and not both"));

        const bool compares = !m_otherPath.isEmpty();
        const bool isOneLayer = !compares && m_activation.view == View::Output;
        QStringList unused = isOneLayer ? QStringList() : flagsOf(m_spec);
        const QStringList used = flagsOf(m_activation.forView(compares ? View::Overview : m_activation.view));
        for (const QString& flag : flagsOf(m_activation)) {
            if (!used.contains(flag))
                unused << flag;
        }
        if (!compares)
            unused << flagsOf(m_otherChoice).replaceInStrings("--", "--against-");
        if (isOneLayer && console.wantsJson())
            unused << "--json";
        for (QString& flag : unused)
            flag = flag.sliced(2).section('=', 0, 0);
        console.refuseFlags(unused, Text::tr("on what --show and --against ask for"));
    }

    Snapshot open(const QString& path, Console& console)
    {
        Workspace files;
        const QString name = files.openSource(path);
        if (!m_otherPath.isEmpty())
            files.openSource(m_otherPath);
        files.activations[name] = withInputFiles(settingsOf(m_activation), absolutePath);
        m_activation = activationsOf(files, name);
        if (m_activation.input.file == files.sources.front().path)
            throw Error(Text::tr("the model cannot be its own input"), path);

        Snapshot snapshot = console.open(files.sources);
        snapshot.inputs = console.open(inputSpecs(files)).sources;
        return snapshot;
    }

    void writeOutput(const Snapshot& snapshot, const Side& model, Console& console) const
    {
        const TensorChoice choice(snapshot, model.address, m_activation);
        if (m_activation.overlaysInput) {
            const Activation output =
                *choice.load(choice.track().nearestPosition(model.step), console.task()).output;
            if (!output.canOverlay)
                throw Error(
                    Text::tr("\"%1\" has the shape %2, and cannot be laid over the input: that takes a "
                             "picture, and an output with a place for each part of it")
                        .arg(output.layer, shapeText(output.tensor.shape())));
        }
        write(choice, m_choice.step, snapshot, console);
    }

    /// Without a file to write, the table is printed.
    bool prints(const Console& console) const { return m_output.isEmpty() || console.wantsJson(); }

    void report(const Snapshot& snapshot, const Side& model, Console& console) const
    {
        const bool isOverview = m_activation.view == View::Overview;
        if (!m_output.isEmpty()) {
            console.write(isOverview ? overviewRecipe(snapshot, model, m_activation.input)
                                     : nextTokensRecipe(snapshot, model, m_activation),
                          m_figure, m_output, snapshot);
        }
        if (!prints(console))
            return;

        const RunRequest request(snapshot, checkpointOfSide(snapshot, model), m_activation.input);
        if (isOverview) {
            const Overview overview = overviewOf(request, console.task());
            return console.wantsJson() ? writeJson(console.out(), overview)
                                       : printLayerReport(console, overviewReport(overview, request));
        }
        const NextTokens next = nextTokensOf(request, m_activation, console.task());
        const Table table = nextTokensTable(next);
        console.wantsJson() ? writeJson(console.out(), next) : printTable(console, table.header, table.rows);
    }

    void compare(const Snapshot& snapshot, const Sides& sides, Console& console) const
    {
        const ModelInput& input = m_activation.input;
        if (!m_output.isEmpty())
            console.write(partingRecipe(snapshot, sides, input), m_figure, m_output, snapshot);
        if (!prints(console))
            return;
        const Parting parting = partingOf(runPairOf(snapshot, sides, input), console.task());
        console.wantsJson() ? writeJson(console.out(), parting)
                            : printLayerReport(console, partingReport(parting, snapshot, sides, input));
    }

    ActivationSpec m_activation;
    CheckpointChoice m_choice;
    QString m_otherPath;
    CheckpointChoice m_otherChoice;
};

} // namespace

std::unique_ptr<Command> makeActivationsCommand()
{
    return std::make_unique<ActivationsCommand>();
}

} // namespace tensorscope
