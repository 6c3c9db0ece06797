#include "model/heatmap/ShownTensor.h"

#include "model/architectures/Architectures.h"
#include "model/catalog/LayerTable.h"
#include "model/core/Numbers.h"
#include "model/graph/Graph.h"
#include "model/graph/Tokenizer.h"
#include "model/run/RunState.h"
#include "model/tensor/Slicing.h"
#include "model/tensor/Sources.h"

namespace tensorscope {
namespace {

const TensorEntry& defaultEntry(const Catalog& catalog, const QString& path)
{
    if (catalog.tensors.empty())
        throw Error(Text::tr("it holds no tensors"), path);
    const auto rank = [](const TensorEntry& entry) {
        return std::tuple(!entry.tensor.isNumeric(), entry.tensor.size() < 2, !entry.isParameter(),
                          entry.tensor.rank() < 2);
    };
    return *std::ranges::min_element(catalog.tensors, {}, rank);
}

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

bool looksLikePicture(const Tensor& tensor)
{
    return tensor.dtype() == DType::UInt8 && tensor.rank() == 3 && tensor.shape().back() <= 4;
}

Tensor tensorOfSource(const Snapshot& snapshot, const QString& name, const Task& task)
{
    const SourcePointer source = snapshot.findSource(name);
    if (!source)
        throw Error(Text::tr("the input \"%1\" is not open; choose or drop an array or a picture").arg(name));
    if (source->failure)
        throw Error(*source->failure);
    const Checkpoint& file = partNamed(*checkpointRun({{source}}, {}).run, {}).nearest({});
    return defaultEntry(*file.catalog(task), file.path).tensor;
}

inference::Feeds feedsOf(const Snapshot& snapshot, const QStringList& assignments, const Task& task)
{
    inference::Feeds feeds;
    for (const QString& assignment : assignments) {
        const QString value = assignment.section('=', 1);
        if (value.isEmpty())
            throw Error(Text::tr("\"%1\" is no feed: write NAME=VALUE").arg(assignment));
        Tensor& tensor = feeds[assignment.section('=', 0, 0)];
        tensor = snapshot.findSource(value) ? tensorOfSource(snapshot, value, task) : feedNumbers(value);
    }
    return feeds;
}

QString quotedStart(const QString& text)
{
    constexpr qsizetype mostCharacters = 40;
    const QString line = text.simplified();
    return '"' + (line.size() > mostCharacters ? line.first(mostCharacters) + u'…' : line) + '"';
}

QStringList computableNames(const Graph& graph)
{
    static const QStringList holders{"Const",       "Identity",       "Variable", "VariableV2",
                                     "VarHandleOp", "ReadVariableOp", "NoOp"};
    QStringList names;
    for (const Node& node : graph.nodes) {
        if (!node.name.isEmpty() && !node.isAuxiliary && node.function.isEmpty()
            && !holders.contains(node.type))
            names << node.name;
    }
    return names;
}

QString firstTellingLayer(const Graph& graph)
{
    for (const char* const kind : {"Conv", "Dense", "MatMul", "Linear"}) {
        for (const Node& node : graph.nodes) {
            if (!node.name.isEmpty() && !node.isAuxiliary && node.function.isEmpty()
                && node.type.contains(kind, Qt::CaseInsensitive))
                return node.name;
        }
    }
    const auto weighted =
        std::ranges::find_if(graph.layers, [](const Layer& layer) { return !layer.weights.empty(); });
    return weighted != graph.layers.end() ? weighted->name : computableNames(graph).value(0);
}

} // namespace

Tensor feedNumbers(const QString& text)
{
    const QString list = text.toLower().replace("true", "1").replace("false", "0");
    std::vector<double> numbers = readNumberList(list);
    const Shape shape = numbers.size() == 1 ? Shape() : Shape{std::ssize(numbers)};
    // A double would round a large id.
    std::vector<std::int64_t> integers;
    for (const QString& item : list.split(',')) {
        if (const std::optional<std::int64_t> integer = parseInteger(item))
            integers.push_back(*integer);
    }
    return integers.size() == numbers.size() ? memoryTensor(shape, std::move(integers))
                                             : memoryTensor(shape, std::move(numbers));
}

TensorChoice::TensorChoice(Snapshot snapshot, const TensorAddress& address, ActivationSpec activation,
                           IfNoModel ifNoModel)
    : m_snapshot(std::move(snapshot))
    , m_address(address)
    , m_activation(std::move(activation))
    , m_ifNoModel(ifNoModel)
    , m_track(m_snapshot, address)
{
    const Part* part = m_snapshot.findRun(address.runAddress())->findPart(address.part);
    const bool isDump = part && part->kind == Part::Kind::Array && ifNoModel == IfNoModel::ShowStored;
    if (!part || isDump || !address.name.isEmpty() || !m_activation.hasInput()
        || m_activation.input == address.source)
        m_activation = {};
}

bool TensorChoice::isWaitingForInput() const
{
    const SourcePointer input = isActivation() ? m_snapshot.findSource(m_activation.input) : nullptr;
    return input && input->isLoading;
}

TensorChoice::Identity TensorChoice::identityAt(std::size_t position) const
{
    std::vector<SourcePointer> inputs;
    if (isActivation())
        inputs.push_back(m_snapshot.findSource(m_activation.input));
    return {m_track.identityAt(position), m_activation, inputs};
}

TensorChoice::Loaded TensorChoice::load(std::size_t position, const Task& task) const
{
    TensorAddress address = m_address;
    bool isWeight = false;
    bool canRun = false;
    CatalogPointer catalog;
    if (!address.part.isEmpty()) {
        const Checkpoint& checkpoint =
            m_snapshot.findRun(address.runAddress())->findPart(address.part)->checkpoints[position];
        catalog = checkpoint.catalog(task);
        canRun = graphToRun(catalog, m_activation.architecture, task)->canRun();
        const bool showsStored = !canRun && m_ifNoModel == IfNoModel::ShowStored && !catalog->tensors.empty();
        if (isActivation() && !showsStored)
            return withErrorPath(checkpoint.path, [&] { return loadActivation(checkpoint, task); });
        if (address.name.isEmpty())
            address.name = defaultEntry(*catalog, checkpoint.path).name;
        const TensorEntry* entry = catalog->find(address.name);
        const QString names = entry ? (entry->name + entry->label).toLower() : QString();
        isWeight = names.contains("weight") || names.contains("kernel") || names.contains("filter");
    }

    Loaded loaded{TensorTrack(m_snapshot, address).load(position, task), address};
    loaded.canRun = canRun;
    loaded.catalog = catalog;
    loaded.tensor = numbersIfPossible(loaded.tensor);
    loaded.hints = {loaded.axisOrder, isWeight,
                    loaded.kind == SeriesKind::Image || loaded.tensor.dtype() == DType::UInt8};
    return loaded;
}

TensorChoice::Loaded TensorChoice::loadActivation(const Checkpoint& checkpoint, const Task& task) const
{
    const CatalogPointer catalog = checkpoint.catalog(task);
    const std::shared_ptr<const Graph> graph = runnableGraph(catalog, m_activation.architecture, task);
    Loaded loaded;
    loaded.layer = m_activation.layer.isEmpty() ? firstTellingLayer(*graph) : m_activation.layer;
    loaded.layers = computableNames(*graph);

    const inference::Feeds feeds = feedsOf(m_snapshot, m_activation.feeds, task);
    const bool isText = !m_activation.text.isEmpty();
    Tensor input = isText ? tokenize(*graph, m_activation.text, task)
                          : tensorOfSource(m_snapshot, m_activation.input, task);
    std::vector<inference::Input> open = inference::inputsOf(*graph, loaded.layer);
    std::erase_if(open, [&](const inference::Input& other) { return feeds.contains(other.name); });
    loaded.isFromPicture =
        looksLikePicture(input) && !open.empty() && !inference::fitsAsItIs(input, open.front());
    if (loaded.isFromPicture)
        input = inference::fitPicture(input, open.front(), m_activation.scaling, graph->picture.get());

    loaded.tensor = inference::activationOf(*graph, loaded.layer, input, feeds, task);
    loaded.step = checkpoint.step;
    loaded.unit = checkpoint.unit;
    loaded.title =
        Text::tr("%1 for %2").arg(loaded.layer, isText ? quotedStart(m_activation.text) : m_activation.input);
    loaded.path = checkpoint.path;
    loaded.address = m_address;
    loaded.canRun = true;
    loaded.catalog = catalog;
    loaded.hints.order = catalog->axisOrder;
    return loaded;
}

std::optional<TensorChoice> chosenTensor(const Snapshot& snapshot, const Workspace& workspace)
{
    const ActivationSpec activation = workspace.spec<TensorSpec>().activation;
    const TensorAddress& selection = workspace.selection;
    if (const RunPointer run = snapshot.findRun(selection.runAddress())) {
        if (selection.part.isEmpty() ? run->logged.contains(selection.name)
                                     : run->findPart(selection.part) != nullptr)
            return TensorChoice(snapshot, selection, activation, TensorChoice::IfNoModel::ShowStored);
    }
    if (const auto part = selectedPart(snapshot, workspace)) {
        if (snapshot.findRun(part->runAddress())->findPart(part->part)->kind != Part::Kind::Graph
            || activation.hasInput())
            return TensorChoice(snapshot, *part, activation, TensorChoice::IfNoModel::ShowStored);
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
    return {tensor, framing.axes.value_or(defaultArrangement(tensor.shape(), loaded.hints))};
}

} // namespace tensorscope
