#include "views/heatmap/TensorRecipe.h"

#include "model/heatmap/TensorStep.h"
#include "model/spec/Cursor.h"
#include "model/spec/RawOptions.h"
#include "model/tensor/Slicing.h"
#include "views/export/DataWriters.h"
#include "views/export/Writing.h"
#include "views/heatmap/HeatmapFigure.h"
#include "views/heatmap/TracePane.h"

namespace tensorscope {
namespace {

/// Null unless the rows and columns are those of one picture of the batch.
QImage underlayOf(const TensorChoice::Loaded& loaded, const ArrangedTensor& arranged)
{
    if (!loaded.output || !loaded.output->underlay
        || arranged.labelOf(AxisRole::Rows).meaning != AxisMeaning::Height
        || arranged.labelOf(AxisRole::Columns).meaning != AxisMeaning::Width)
        return {};
    const Tensor& pictures = *loaded.output->underlay;
    const AxisUse batch = arranged.arrangement().front();
    const bool isOneOfWholeBatch = arranged.labels().front().meaning == AxisMeaning::Batch
                                && batch.role == AxisRole::Slider
                                && arranged.tensor().shape().front() == pictures.shape().front();
    if (pictures.shape().front() > 1 && !isOneOfWholeBatch)
        return {};
    Region region = wholeRegion(pictures.shape());
    region.front() = {isOneOfWholeBatch ? batch.index : 0, 1};
    const std::vector<std::byte> levels = pictures.readElements(region);
    const auto width = int(pictures.shape()[2]);
    return QImage(reinterpret_cast<const uchar*>(levels.data()), width, int(pictures.shape()[1]), width,
                  QImage::Format_Grayscale8)
        .convertToFormat(QImage::Format_RGB32);
}

using LabelledTensor = std::pair<Tensor, AxisLabels>;

std::vector<DataFile> labelledDataFiles(const std::function<LabelledTensor(const Task&)>& load,
                                        const QString& description)
{
    std::vector<DataFile> files =
        tensorDataFiles([load](const Task& task) { return load(task).first; }, description);
    std::ranges::find(files, "csv", &DataFile::suffix)->write = [load](QIODevice& file, const Task& task) {
        const auto [tensor, labels] = load(task);
        hasItems(labels) ? writeLabelledCsv(file, tensor, labels, task) : writeCsv(file, tensor, task);
    };
    return files;
}

QStringList tensorCommand(const Snapshot& snapshot, const TensorChoice& choice, std::optional<Step> step,
                          TensorSpec spec, const SettledChoice& settled)
{
    TensorAddress address = choice.address();
    const SourcePointer source = snapshot.findSource(address.source);
    if (source->spec.path.isEmpty())
        return {};

    spec.framing = spec.framingFor(settled.shape);
    if (choice.track().size() < 2)
        step.reset();
    if (settled.layer.isEmpty()) {
        address.name = settled.name;
        return QStringList("heatmap") + tensorArguments(snapshot, address, step) + flagsOf(spec);
    }

    ActivationSpec activation = choice.activation();
    activation.layer = settled.layer;
    activation.overlaysInput &= settled.canOverlay;
    QStringList words{"activations"};
    words << sourceArguments(source->spec) << activationFlags(activation, snapshot);
    if (source->isFolder)
        words << "--part=" + address.part;
    if (source->runs.size() > 1)
        words << "--run=" + address.run;
    if (step)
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

HeatmapScenePointer loadedScene(const TensorChoice::Loaded& loaded, const HeatmapPointer& heatmap,
                                const HeatmapSpec& spec, const Framing& framing, const Task& task,
                                QSizeF pane)
{
    HeatmapScene scene = *makeHeatmapScene(heatmap, spec, loaded.title,
                                           heatmapNote(loaded, heatmap->arranged(), framing), task);
    scene.mosaic = Mosaic(*heatmap, spec.order, pane);
    scene.underlay = underlayOf(loaded, heatmap->arranged());
    return std::make_shared<HeatmapScene>(std::move(scene));
}

SettledChoice SettledChoice::of(const TensorChoice::Loaded& loaded)
{
    return {loaded.address.name, loaded.output ? loaded.output->layer : QString(), loaded.tensor.shape(),
            loaded.output && loaded.output->canOverlay};
}

FigureRecipe heatmapRecipe(const TensorChoice& choice, std::size_t position, const TensorSpec& spec)
{
    const auto prepare = [=](const FigureStyle& style, const Task& task) -> Painting {
        const TensorChoice::Loaded loaded = choice.load(position, task);
        const Framing framing = spec.framingFor(loaded.tensor.shape());
        const auto heatmap = std::make_shared<Heatmap>(arrange(loaded, framing, task), task);
        const HeatmapScenePointer scene = loadedScene(loaded, heatmap, spec.heatmap, framing, task);
        return heatmapPainting(titledFigure(style, scene->title, scene->note), {scene}, framing, style, task);
    };
    const auto whole = [=](const Task& task) {
        const TensorChoice::Loaded loaded = choice.load(position, task);
        const QString slice = spec.framingFor(loaded.tensor.shape()).slice;
        return LabelledTensor(sliced(loaded.tensor, slice), loaded.labelsAfter(slice));
    };
    const auto shown = [=](const Task& task) {
        const TensorChoice::Loaded loaded = choice.load(position, task);
        const ArrangedTensor arranged = arrange(loaded, spec.framingFor(loaded.tensor.shape()), task);
        return LabelledTensor(arranged.asShown(task), arranged.labelsAsShown());
    };

    // A command takes the first with its suffix: the cells if they were chosen, else the tensor as it is.
    std::vector<DataFile> data = labelledDataFiles(whole, Text::tr("The whole tensor"));
    std::vector<DataFile> cells = labelledDataFiles(shown, Text::tr("The cells as arranged"));
    data.insert(spec.framing.axes || choice.activation().channel ? data.begin() : data.end(), cells.begin(),
                cells.end());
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
                                        const std::optional<TensorChoice>& choice, const TensorSpec& spec,
                                        const std::optional<SettledChoice>& settled)
{
    if (!choice)
        return {};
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
