#include "model/catalog/LayerTable.h"

#include "model/catalog/LayerGuess.h"
#include "model/graph/Graph.h"
#include "model/graph/GraphSearch.h"

#include <QSet>

#include <algorithm>

namespace tensorscope {
namespace {

bool isInScope(const QString& name, const QString& scope)
{
    const bool endsInSeparator = scope.endsWith('/') || scope.endsWith('.');
    const QString stem = endsInSeparator ? scope.chopped(1) : scope;
    return matchesPattern(name, stem) || matchesPattern(name, stem + "/*")
        || matchesPattern(name, stem + ".*");
}

QStringList layerNames(const std::vector<Layer>& rows)
{
    QStringList names;
    for (const Layer& row : rows)
        names << row.name;
    return names;
}

bool layersAreConnected(const std::vector<Layer>& rows)
{
    return std::ranges::any_of(rows, [](const Layer& row) { return !row.inputs.isEmpty(); });
}

void keepUpstreamLayers(std::vector<Layer>& rows, const QString& last)
{
    QHash<QString, QStringList> inputs;
    for (const Layer& row : rows)
        inputs.insert(row.name, row.inputs);
    if (!inputs.contains(last))
        throw unknownName(Text::tr("layer"), last, layerNames(rows));

    QSet<QString> kept;
    QStringList waiting{last};
    while (!waiting.isEmpty()) {
        const QString name = waiting.takeLast();
        if (!kept.contains(name)) {
            kept.insert(name);
            waiting << inputs.value(name);
        }
    }
    std::erase_if(rows, [&](const Layer& row) { return !kept.contains(row.name); });
}

/// The nodes that a name stands for: itself, or the working nodes of the scope so called.
std::vector<std::size_t> nodesNamed(const Graph& graph, const QString& name)
{
    const QHash<QString, Port> ports = graph.portsByName();
    if (ports.contains(name))
        return {ports[name].node};
    std::vector<std::size_t> inScope;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const Node& node = graph.nodes[index];
        if (node.function.isEmpty() && !node.isAuxiliary && isInScope(node.name, name))
            inScope.push_back(index);
    }
    return inScope;
}

void keepUpstreamInGraph(std::vector<Layer>& rows, const Graph& graph, const QString& last)
{
    const std::vector<std::size_t> targets = nodesNamed(graph, last);
    if (targets.empty())
        throw unknownName(Text::tr("layer or graph node"), last, layerNames(rows));

    const std::vector<bool> reached = upstreamOf(graph, targets);
    QSet<std::size_t> used;
    for (std::size_t index = 0; index < reached.size(); ++index) {
        if (!reached[index])
            continue;
        for (const std::size_t weight : graph.nodes[index].weights)
            used.insert(weight);
    }
    const auto isUsed = [&](std::size_t weight) { return used.contains(weight); };
    std::erase_if(rows, [&](const Layer& row) { return std::ranges::none_of(row.weights, isUsed); });
}

void keepUpstream(std::vector<Layer>& rows, const Graph& graph, const QString& last)
{
    if (layersAreConnected(rows) || (rows.size() == 1 && graph.nodes.empty()))
        keepUpstreamLayers(rows, last);
    else if (!graph.nodes.empty())
        keepUpstreamInGraph(rows, graph, last);
    else
        throw Error(
            Text::tr("the file does not record how its layers are connected; select by scope instead"));
}

/// For rows that only the tensors' names gave, where the graph has values of the same names: gives them their
/// shapes, and the order in which they run. A file's own order is often the alphabet's.
void followGraph(std::span<Layer> rows, const Graph& graph, std::size_t tensorCount)
{
    const QHash<QString, Port> ports = rows.empty() ? QHash<QString, Port>() : graph.portsByName();
    bool areNamesShared = false;
    for (Layer& row : rows) {
        const auto port = ports.constFind(row.name);
        if (port == ports.cend() || port->output != 0)
            continue;
        if (const Node& node = graph.nodes[port->node]; node.shape && !node.inputs.empty()) {
            row.outputShapes = {*node.shape};
            areNamesShared = true;
        }
    }
    if (!areNamesShared)
        return;

    std::vector<std::size_t> firstUse(tensorCount, graph.nodes.size());
    for (std::size_t index = graph.nodes.size(); index-- > 0;) {
        for (const std::size_t weight : graph.nodes[index].weights)
            firstUse[weight] = index;
    }
    std::ranges::stable_sort(rows, {}, [&](const Layer& row) {
        std::size_t first = graph.nodes.size();
        for (const std::size_t weight : row.weights)
            first = std::min(first, firstUse[weight]);
        return first;
    });
}

} // namespace

ParameterCount countParameters(const Catalog& catalog, std::span<const std::size_t> weights)
{
    ParameterCount count;
    QSet<std::size_t> seenEntries;
    QSet<QString> seenStorage;
    for (const std::size_t weight : weights) {
        const TensorEntry& entry = catalog.tensors[weight];
        if (seenEntries.contains(weight) || seenStorage.contains(entry.storage))
            continue;
        seenEntries.insert(weight);
        if (!entry.storage.isEmpty())
            seenStorage.insert(entry.storage);

        count.bytes += entry.tensor.storedBytes();
        if (entry.role == Role::Trainable)
            count.trainable += entry.tensor.size();
        else if (entry.role == Role::NonTrainable)
            count.nonTrainable += entry.tensor.size();
        else
            count.uncounted += entry.tensor.size();
    }
    return count;
}

LayerTable layerTable(const Catalog& catalog, const LayerFilter& filter, const Task& task)
{
    const std::shared_ptr<const Graph> graph = catalog.graph(task);
    LayerTable table{.rows = graph->layers,
                     .recordsConnections = !graph->nodes.empty() || layersAreConnected(graph->layers)};
    std::vector<bool> isPlaced(catalog.tensors.size());
    for (const Layer& row : table.rows) {
        for (const std::size_t weight : row.weights)
            isPlaced[weight] = true;
    }

    std::vector<std::size_t> looseParameters;
    for (std::size_t index = 0; index < catalog.tensors.size(); ++index) {
        const TensorEntry& entry = catalog.tensors[index];
        if (isPlaced[index])
            continue;
        if (entry.isParameter())
            looseParameters.push_back(index);
        else
            (entry.role == Role::Optimizer ? table.optimizerState : table.others).push_back(index);
    }
    std::ranges::move(guessLayers(catalog, looseParameters), std::back_inserter(table.rows));
    followGraph(std::span(table.rows).subspan(graph->layers.size()), *graph, catalog.tensors.size());

    if (!filter.upTo.isEmpty())
        keepUpstream(table.rows, *graph, filter.upTo);
    if (!filter.scope.isEmpty()) {
        const QStringList names = layerNames(table.rows);
        std::erase_if(table.rows, [&](const Layer& row) { return !isInScope(row.name, filter.scope); });
        if (table.rows.empty())
            throw unknownName(Text::tr("scope"), filter.scope, names);
    }
    if (!filter.upTo.isEmpty() || !filter.scope.isEmpty()) {
        table.optimizerState.clear();
        table.others.clear();
    }

    std::vector<std::size_t> weights;
    for (const Layer& row : table.rows)
        weights.insert(weights.end(), row.weights.begin(), row.weights.end());
    table.count = countParameters(catalog, weights);
    return table;
}

std::optional<Error> whyNoModel(const Catalog& catalog)
{
    const auto& tensors = catalog.tensors;
    const auto counts = [](const TensorEntry& entry) {
        return entry.isParameter() && entry.tensor.size() > 0;
    };
    if (std::ranges::any_of(tensors, counts))
        return std::nullopt;
    if (catalog.model)
        return Error(catalog.graph()->nodes.empty()
                         ? Text::tr("it describes layers, but holds no weights to count")
                         : Text::tr("it holds a graph, but no weights to count"));
    if (tensors.empty())
        return Error(Text::tr("it is no model: it holds no tensors"));
    if (std::ranges::count(tensors, Role::Optimizer, &TensorEntry::role) > 0)
        return Error(Text::tr("it is no model: it holds an optimizer's state, and no weights"));
    return Error(
        Text::tr("it is no model: its tensors are counters, histories, text or empty, and none is a weight"));
}

} // namespace tensorscope
