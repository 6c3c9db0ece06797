#include "model/graph/Activations.h"

#include "model/graph/Evaluation.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"

#include <algorithm>

namespace tensorscope::inference {
namespace {

/// The placeholders that `targets` depend on, the likeliest to be the model's main input first.
std::vector<std::size_t> openPlaceholders(const Graph& graph, std::span<const Port> targets,
                                          const FedValues& fed)
{
    std::vector<std::size_t> found =
        evaluationOrder(graph, targets, [&](std::size_t index) { return fed.contains(index); });
    std::erase_if(found, [&](std::size_t index) {
        return graph.nodes[index].kind != Node::Kind::Placeholder || fed.contains(index);
    });
    std::ranges::sort(found, {}, [&](std::size_t index) {
        const Node& node = graph.nodes[index];
        // One of any shape comes after the batches of data, and before the scalars.
        const double rank = node.shape ? double(node.shape->size()) : 0.5;
        return std::tuple(!node.inputs.empty(), graph.ordersInputs ? 0 : -rank, index);
    });
    return found;
}

/// `given` with the axes of size 1 that it lacks, if it then fits the placeholder.
std::optional<Shape> completedShape(const Shape& given, const Node& placeholder)
{
    if (!placeholder.shape)
        return given;
    const Shape& wanted = *placeholder.shape;
    if (shapesAgree(given, wanted))
        return given;

    Shape batched = given;
    batched.insert(batched.begin(), 1);
    Shape withChannel = given;
    withChannel.push_back(1);
    Shape withBoth = batched;
    withBoth.push_back(1);
    for (const Shape& shape : {batched, withChannel, withBoth}) {
        if (shapesAgree(shape, wanted))
            return shape;
    }

    // A graph built for a fixed batch gets one example in every place.
    for (Shape shape : {given, batched}) {
        if (shape.size() > 1 && shape.size() == wanted.size() && shape.front() == 1 && wanted.front() > 1) {
            shape.front() = wanted.front();
            if (shapesAgree(shape, wanted))
                return shape;
        }
    }
    return std::nullopt;
}

/// Unlike a cast in the model, this refuses to wrap an integer around: the model would see another input.
Array typedFor(const Node& node, const Array& value)
{
    if (!node.dtype)
        return value;
    if (isInteger(*node.dtype) && node.dtype != DType::Bool && elementCount(value.shape()) > 0) {
        for (const Reduction extreme : {Reduction::Min, Reduction::Max}) {
            const long double number = reduce(extreme, value, axesInOrder(value.rank())).number();
            if (!fitsInteger(number, *node.dtype))
                throw Error(Text::tr("\"%1\" takes %2 values, but was given %3")
                                .arg(node.label(), dtypeName(*node.dtype), valueText(value.dtype(), number)));
        }
    }
    return cast(value, *node.dtype);
}

Array fedValue(const Tensor& tensor, const Node& node, const Task& task)
{
    if (node.kind != Node::Kind::Placeholder)
        return typedFor(node, Array::read(tensor, task));
    const std::optional<Shape> shape = completedShape(tensor.shape(), node);
    if (!shape)
        throw Error(Text::tr("the input \"%1\" takes the shape %2, but was given %3")
                        .arg(node.label(), shapeText(*node.shape), shapeText(tensor.shape())));
    const Array array = typedFor(node, Array::read(tensor, task));
    return elementCount(*shape) == tensor.size() ? array.withShape(*shape) : broadcastTo(array, *shape);
}

std::optional<std::size_t> placeholderFor(const Tensor& input, const Graph& graph,
                                          std::vector<std::size_t> candidates)
{
    const auto hasDefault = [&](std::size_t index) { return !graph.nodes[index].inputs.empty(); };
    const bool isOptional = std::ranges::all_of(candidates, hasDefault);
    if (!isOptional)
        std::erase_if(candidates, hasDefault);

    for (const std::size_t index : candidates) {
        const Node& node = graph.nodes[index];
        // Of several inputs, one that takes any shape is more likely a rate or a flag than the data.
        const bool isGuess = !node.shape && (isOptional || index != candidates.front());
        if (!isGuess && completedShape(input.shape(), node))
            return index;
    }
    return isOptional ? std::nullopt : std::optional(candidates.front());
}

/// Leaves only the first input that is not fed, if it is among them. No other may stand in for it: a mask has
/// the shape of the ids.
void keepFirstInput(std::vector<std::size_t>& candidates, const Graph& graph, const FedValues& fed)
{
    std::size_t first = 0;
    while (first < graph.nodes.size()
           && (graph.nodes[first].kind != Node::Kind::Placeholder || fed.contains(first)))
        ++first;
    std::erase_if(candidates, [&](std::size_t index) { return index != first; });
}

FedValues fedValues(const Graph& graph, std::span<const Port> targets, const Tensor& input,
                    const Feeds& feeds, const Task& task)
{
    FedValues fed;
    for (const auto& [name, tensor] : feeds) {
        const Port port = graph.find(name);
        if (port.output != 0)
            throw Error(Text::tr("\"%1\" cannot be fed: only a node's first output can").arg(name));
        fed[port.node] = fedValue(tensor, graph.nodes[port.node], task);
    }
    std::vector<std::size_t> candidates = openPlaceholders(graph, targets, fed);
    if (graph.ordersInputs)
        keepFirstInput(candidates, graph, fed);
    if (const auto main = placeholderFor(input, graph, candidates))
        fed[*main] = fedValue(input, graph.nodes[*main], task);
    return fed;
}

} // namespace

std::vector<Input> inputsOf(const Graph& graph, const QString& layer)
{
    std::vector<Input> inputs;
    for (const std::size_t index : openPlaceholders(graph, std::array{graph.find(layer)}, {})) {
        const Node& node = graph.nodes[index];
        inputs.push_back(
            {node.label(), node.shape, node.dtype.value_or(DType::Float32), !node.inputs.empty()});
    }
    return inputs;
}

Tensor activationOf(const Graph& graph, const QString& layer, const Tensor& input, const Feeds& feeds,
                    const Task& task)
{
    const Port target = graph.find(layer);
    return evaluate(graph, target, fedValues(graph, {&target, 1}, input, feeds, task), task).toTensor();
}

void forEachActivation(const Graph& graph, const QStringList& layers, const Tensor& input, const Feeds& feeds,
                       const Task& task, const std::function<void(std::size_t, const Result<Tensor>&)>& visit)
{
    const QHash<QString, Port> ports = graph.portsByName();
    std::vector<Port> targets;
    for (const QString& layer : layers)
        targets.push_back(ports.contains(layer) ? ports[layer] : graph.find(layer));
    evaluateEach(graph, targets, fedValues(graph, targets, input, feeds, task), task,
                 [&](std::size_t index, const Result<Array>& value) {
                     visit(index, value.and_then([](const Array& array) {
                         return attempt([&] { return array.toTensor(); });
                     }));
                 });
}

} // namespace tensorscope::inference
