#include "model/heatmap/ShownTensor.h"

#include "model/architectures/Architectures.h"
#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"

namespace tensorscope {
namespace {

Tensor numbersIfPossible(const Tensor& tensor)
{
    if (tensor.isNumeric())
        return tensor;
    const QByteArrayList strings = tensor.readStrings();
    std::vector<double> numbers;
    for (const QByteArray& string : strings) {
        const auto number = string.size() < 400 ? parseNumber(QString::fromUtf8(string)) : std::nullopt;
        if (!number)
            return stringTensor(tensor.shape(), strings);
        numbers.push_back(*number);
    }
    return memoryTensor(tensor.shape(), std::move(numbers)).storedAs("string", tensor.storedBytes());
}

Arrangement withOneTile(Arrangement axes, const Shape& shape, int tile)
{
    const int axis = axisWith(axes, AxisRole::Tiles);
    const std::int64_t tiles = axis < 0 ? 1 : shape[axis];
    if (tile < 0 || tile >= tiles)
        throw Error(Text::tr("there is no channel or head %1; this output has %2").arg(tile).arg(tiles));
    if (axis >= 0)
        axes[axis] = {AxisRole::Slider, tile};
    return axes;
}

} // namespace

TensorChoice::TensorChoice(Snapshot snapshot, const TensorAddress& address, const ActivationSpec& activation,
                           IfNoModel ifNoModel)
    : m_snapshot(std::move(snapshot))
    , m_address(address)
    , m_ifNoModel(ifNoModel)
    , m_track(m_snapshot, address)
{
    const Part* part = m_snapshot.findRun(address.runAddress())->findPart(address.part);
    const bool isDump = part && part->kind == Part::Kind::Array && ifNoModel == IfNoModel::ShowStored;
    if (part && !isDump && address.name.isEmpty() && activation.input.isSet())
        m_activation = activation.forView(ActivationSpec::View::Output);
}

const Checkpoint& TensorChoice::checkpointAt(std::size_t position) const
{
    return m_snapshot.findRun(m_address.runAddress())->findPart(m_address.part)->checkpoints[position];
}

RunRequest TensorChoice::requestAt(std::size_t position) const
{
    return {m_snapshot, checkpointAt(position), m_activation.input};
}

bool TensorChoice::isWaitingForInput() const
{
    return isActivation() && requestAt(0).isWaitingForInput();
}

TensorChoice::Identity TensorChoice::identityAt(std::size_t position) const
{
    return {m_track.identityAt(position), m_activation,
            isActivation() ? requestAt(position).files : std::map<QString, SourcePointer>()};
}

AxisLabels TensorChoice::Loaded::labelsAfter(const QString& slice) const
{
    return output ? slicedLabels(output->labels, tensor.shape(), slice) : AxisLabels();
}

TensorChoice::Loaded TensorChoice::load(std::size_t position, const Task& task) const
{
    TensorAddress address = m_address;
    bool isWeight = false;
    CatalogPointer catalog;
    if (!address.part.isEmpty()) {
        const Checkpoint& checkpoint = checkpointAt(position);
        catalog = checkpoint.catalog(task);
        const bool mayShowStored = m_ifNoModel == IfNoModel::ShowStored && !catalog->tensors.empty();
        if (isActivation()
            && (!mayShowStored || graphToRun(catalog, m_activation.input.architecture, task)->canRun()))
            return withErrorPath(checkpoint.path, [&] { return loadActivation(requestAt(position), task); });
        if (address.name.isEmpty())
            address.name = mainEntryOf(*catalog, checkpoint.path).name;
        const TensorEntry* entry = catalog->find(address.name);
        const QString names = entry ? (entry->name + entry->label).toLower() : QString();
        isWeight = names.contains("weight") || names.contains("kernel") || names.contains("filter");
    }

    Loaded loaded{TensorTrack(m_snapshot, address).load(position, task), address};
    loaded.catalog = catalog;
    loaded.tensor = numbersIfPossible(loaded.tensor);
    loaded.hints = {loaded.axisOrder, isWeight,
                    loaded.kind == SeriesKind::Image || loaded.tensor.dtype() == DType::UInt8};
    return loaded;
}

TensorChoice::Loaded TensorChoice::loadActivation(const RunRequest& request, const Task& task) const
{
    const ModelRun run(request, task);
    const Activation output = activationFor(run, m_activation, task);
    const TensorAtStep atStep{.tensor = output.tensor,
                              .step = request.checkpoint.step,
                              .unit = request.checkpoint.unit,
                              .title = Text::tr("%1 for %2").arg(output.layer, request.input.label()),
                              .path = request.checkpoint.path};
    return {atStep, m_address, {run.catalog()->axisOrder}, output, m_activation.channel, run.catalog()};
}

std::optional<TensorChoice> chosenTensor(const Snapshot& snapshot, const Workspace& workspace)
{
    const auto choiceOf = [&](const TensorAddress& address) {
        return TensorChoice(snapshot, address, activationsOf(workspace, address.source),
                            TensorChoice::IfNoModel::ShowStored);
    };
    const auto isThere = [&](const TensorAddress& address) {
        const RunPointer run = snapshot.findRun(address.runAddress());
        return run
            && (address.part.isEmpty() ? run->logged.contains(address.name)
                                       : run->findPart(address.part) != nullptr);
    };
    const TensorAddress& selection = workspace.selection;
    if (isThere(selection))
        return choiceOf(selection);
    if (const auto last = workspace.lastShown.find(pageName::tensor); last != workspace.lastShown.end()) {
        const TensorAddress inSelectedRun{selection.source, selection.run, last->second.part,
                                          last->second.name};
        if (isThere(inSelectedRun))
            return choiceOf(inSelectedRun);
        const RunPointer run = snapshot.findRun(selection.runAddress());
        if (isThere(last->second) && (!run || !run->mainPart()))
            return choiceOf(last->second);
    }
    if (const auto part = selectedPart(snapshot, workspace)) {
        if (snapshot.findRun(part->runAddress())->findPart(part->part)->kind != Part::Kind::Graph
            || activationsOf(workspace, part->source).input.isSet())
            return choiceOf(*part);
    }
    for (const RunEntry& entry : snapshot.runs()) {
        for (const auto& [tag, series] : entry.run->logged) {
            if (series->kind == SeriesKind::Tensor || series->kind == SeriesKind::Image
                || series->kind == SeriesKind::Mesh)
                return TensorChoice(snapshot, {entry.address.source, entry.address.run, {}, tag});
        }
    }
    return std::nullopt;
}

ArrangedTensor arrange(const TensorChoice::Loaded& loaded, const Framing& framing, const Task& task)
{
    Tensor tensor = framing.slice.isEmpty() ? loaded.tensor : sliced(loaded.tensor, framing.slice);

    // A compressed stream would be started again for every tile and every zoom.
    constexpr std::int64_t mostHeldBytes = 128 << 20;
    if (tensor.isNumeric() && !tensor.source()->hasRandomAccess()
        && tensor.size() * elementSize(tensor.dtype()) <= mostHeldBytes) {
        tensor.source()->verify(task);
        const auto held =
            std::make_shared<std::vector<std::byte>>(tensor.readElements(wholeRegion(tensor.shape())));
        tensor = memoryTensor(tensor.dtype(), tensor.shape(), held, held->data(), tensor.size());
    }
    const AxisLabels labels = loaded.labelsAfter(framing.slice);
    Arrangement axes = arrangementByMeaning(tensor.shape(), labels)
                           .value_or(defaultArrangement(tensor.shape(), loaded.hints));
    if (loaded.channel && !framing.axes)
        axes = withOneTile(axes, tensor.shape(), *loaded.channel);
    return {tensor, framing.axes.value_or(axes), labels};
}

} // namespace tensorscope
