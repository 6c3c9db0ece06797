#include "views/heatmap/TensorRecipe.h"

#include "model/run/RunState.h"
#include "model/spec/Cursor.h"
#include "model/spec/RawOptions.h"
#include "model/tensor/Slicing.h"
#include "views/export/DataWriters.h"
#include "views/export/Writing.h"
#include "views/heatmap/HeatmapFigure.h"
#include "views/heatmap/TracePane.h"

namespace tensorscope {
namespace {

/// Source names in the spec become the paths that a command takes.
ActivationSpec withPaths(ActivationSpec activation, const Snapshot& snapshot)
{
    const auto pathOf = [&](const QString& name) {
        const SourcePointer source = snapshot.findSource(name);
        return source ? source->spec.path : name;
    };
    activation.input = pathOf(activation.input);
    for (QString& feed : activation.feeds)
        feed = feed.section('=', 0, 0) + '=' + pathOf(feed.section('=', 1));
    return activation;
}

QStringList tensorCommand(const Snapshot& snapshot, const TensorChoice& choice, std::optional<Step> step,
                          TensorSpec spec, const SettledChoice& settled)
{
    TensorAddress address = choice.address();
    const SourcePointer source = snapshot.findSource(address.source);
    if (source->spec.path.isEmpty())
        return {};

    const bool isActivation = !settled.layer.isEmpty();
    QStringList words{isActivation ? "activations" : "heatmap"};
    words << sourceArguments(source->spec);
    spec.framing = spec.framingFor(settled.shape);
    if (isActivation) {
        spec.activation = withPaths(spec.activation, snapshot);
        spec.activation.layer = settled.layer;
        if (source->isFolder)
            words << "--part=" + address.part;
    } else {
        spec.activation = {};
        address.name = settled.name;
        if (!source->isFolder && !address.name.isEmpty())
            address.part.clear();
        words << commandLineName(address);
    }
    if (source->runs.size() > 1)
        words << "--run=" + address.run;
    if (step && choice.track().size() > 1)
        words << "--step=" + QString::number(*step);
    return words + flagsOf(spec);
}

} // namespace

QString arrangementNote(const ArrangedTensor& arranged)
{
    if (arranged.showsAll())
        return {};
    QStringList index;
    for (const AxisUse& use : arranged.arrangement()) {
        const bool isFixed = use.role == AxisRole::Slider || use.role >= AxisRole::Mean;
        index << (isFixed ? Spelling<Arrangement>::write({use}) : ":");
    }
    return Text::tr("at [%1]").arg(index.join(", "));
}

QString heatmapNote(const TensorChoice::Loaded& loaded, const ArrangedTensor& arranged,
                    const Framing& framing)
{
    QStringList parts{stepText(loaded.step, loaded.unit),
                      loaded.tensor.storedType() + ' ' + shapeText(loaded.tensor.shape())};
    if (isComplex(loaded.tensor.dtype()))
        parts << Text::tr("magnitude");
    if (!framing.slice.isEmpty())
        parts << Text::tr("slice [%1]").arg(framing.slice);
    parts << arrangementNote(arranged);
    parts.removeAll({});
    return parts.join("  ·  ");
}

FigureRecipe heatmapRecipe(const TensorChoice& choice, std::size_t position, const TensorSpec& spec)
{
    const auto prepare = [=](const FigureStyle& style, const Task& task) -> Painting {
        const TensorChoice::Loaded loaded = choice.load(position, task);
        const Framing framing = spec.framingFor(loaded.tensor.shape());
        const auto heatmap = std::make_shared<Heatmap>(arrange(loaded, framing, task), task);
        const QString note = heatmapNote(loaded, heatmap->arranged(), framing);
        return heatmapPainting(titledFigure(style, loaded.title, note),
                               {makeHeatmapScene(heatmap, spec.heatmap, {}, {}, task)}, framing, style, task);
    };
    const auto whole = [=](const Task& task) {
        const Tensor tensor = choice.load(position, task).tensor;
        return sliced(tensor, spec.framingFor(tensor.shape()).slice);
    };
    const auto shown = [=](const Task& task) {
        const TensorChoice::Loaded loaded = choice.load(position, task);
        return arrange(loaded, spec.framingFor(loaded.tensor.shape()), task).asShown(task);
    };

    // A command takes the first with its suffix: the cells if they were chosen, else the tensor as it is.
    std::vector<DataFile> data = tensorDataFiles(whole, Text::tr("The whole tensor"));
    std::vector<DataFile> cells = tensorDataFiles(shown, Text::tr("The cells as arranged"));
    data.insert(spec.framing.axes ? data.begin() : data.end(), cells.begin(), cells.end());
    for (std::size_t index = 2; index < data.size(); ++index)
        data[index].isBulky = true;
    return {.name = choice.isActivation() ? Text::tr("activations") : Text::tr("heatmap"),
            .prepare = prepare,
            .data = data};
}

FigureRecipe traceRecipe(const TensorChoice& choice, const TensorSpec& spec)
{
    const auto prepare = [=](const FigureStyle& style, const Task& task) {
        const StepTrace trace = traceOverSteps(choice, spec, task);
        return paintingOf(
            traceFigure(trace, style.titleOr(trace.title), style.pixelSize().width(), Theme::light()));
    };
    const auto write = [=](QIODevice& file, const Task& task) {
        const StepTrace trace = traceOverSteps(choice, spec, task);
        std::string text = "step," + csvText(trace.label) + '\n';
        for (std::size_t index = 0; index < trace.steps.size(); ++index)
            text +=
                std::to_string(trace.steps[index]) + ',' + trace.texts[qsizetype(index)].toStdString() + '\n';
        writeBytes(file, text);
    };
    return {
        .name = Text::tr("over steps"), .prepare = prepare, .data = {{Text::tr("Every step"), "csv", write}}};
}

std::vector<FigureRecipe> tensorFigures(const Snapshot& snapshot, const Workspace& workspace,
                                        const std::optional<SettledChoice>& settled)
{
    const std::optional<TensorChoice> choice = chosenTensor(snapshot, workspace);
    if (!choice)
        return {};
    const auto spec = workspace.spec<TensorSpec>();
    TensorSpec still = spec;
    still.trace.clear();

    const std::size_t position =
        choice->track().nearestPosition(cursorStep(snapshot, workspace, choice->address()));
    std::vector<FigureRecipe> figures{heatmapRecipe(*choice, position, still)};
    if (settled)
        figures.back().command =
            tensorCommand(snapshot, *choice, choice->track().stepAt(position), still, *settled);
    const bool awaitsCell = spec.trace == traceNames().front() && !spec.framing.mark;
    if (!spec.trace.isEmpty() && !awaitsCell && choice->track().size() > 1) {
        figures.push_back(traceRecipe(*choice, spec));
        if (settled)
            figures.back().command = tensorCommand(snapshot, *choice, {}, spec, *settled);
    }
    return figures;
}

} // namespace tensorscope
