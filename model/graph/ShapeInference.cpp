#include "model/graph/ShapeInference.h"

#include "model/graph/GraphSearch.h"

#include <algorithm>

namespace tensorscope::inference {
namespace {

/// Nothing, if one of them is not known.
std::optional<Arrays> operandsAhead(const Node& node, const std::vector<Arrays>& known)
{
    Arrays operands;
    for (const Port& input : node.inputs) {
        if (input.output >= known[input.node].size())
            return std::nullopt;
        operands.push_back(known[input.node][input.output]);
    }
    return operands;
}

Arrays onOutlines(const Node& node, const Operands& operands)
{
    const bool isCheap = node.operation && operands.size() > 0 && operands[0].isOutline();
    return isCheap ? node.operation(operands) : Arrays();
}

/// The shape that the node has already prevails, unless it only knows less.
void reconcile(Arrays& outputs, const Shape& recorded)
{
    const auto refines = [](std::int64_t size, std::int64_t stated) {
        return size == stated || stated == unknownSize;
    };
    if (!outputs.empty() && std::ranges::equal(outputs.front().shape(), recorded, refines))
        return;
    const Result<Array> outline = attempt([&] { return Array::outline(recorded); });
    outputs.resize(outline ? std::max<std::size_t>(outputs.size(), 1) : 0);
    if (outline)
        outputs.front() = *outline;
}

} // namespace

bool isFewValues(const Shape& shape)
{
    // With two axes at most, broadcasting cannot make much of them.
    constexpr std::int64_t mostValues = 64;
    const auto isSmall = [](std::int64_t size) { return size >= 0 && size <= mostValues; };
    return shape.size() <= 2 && std::ranges::all_of(shape, isSmall) && sizeProduct(shape) <= mostValues;
}

std::vector<Arrays> valuesAhead(const Graph& graph, const FedValues& fed, const Foresight& foresight,
                                const Task& task)
{
    std::vector<std::vector<std::size_t>> producers;
    producers.reserve(graph.nodes.size());
    for (const Node& node : graph.nodes)
        producers.push_back(node.producers());

    std::vector<Arrays> known(graph.nodes.size());
    for (const std::size_t index : producersFirst(producers)) {
        task.throwIfStopped();
        const Node& node = graph.nodes[index];
        Arrays& outputs = known[index];
        if (fed.contains(index)) {
            outputs = {fed.at(index)};
            continue;
        }
        if (!node.function.isEmpty())
            continue;
        if (std::optional<Arrays> arrays = operandsAhead(node, known)) {
            const Operands operands{*std::move(arrays), task.quiet()};
            const auto foresee = [&] {
                return foresight ? foresight(index, operands) : onOutlines(node, operands);
            };
            outputs = attempt(foresee).value_or(Arrays());
        }
        for (Array& output : outputs) {
            if (!output.isOutline() && !isFewValues(output.shape()))
                output = Array::outline(output.shape());
        }
        if (node.shape)
            reconcile(outputs, *node.shape);
    }
    return known;
}

void inferShapes(Graph& graph, const Task& task, const Foresight& foresight)
{
    const std::vector<Arrays> known = valuesAhead(graph, {}, foresight, task);
    for (std::size_t index = 0; index < known.size(); ++index) {
        std::optional<Shape>& shape = graph.nodes[index].shape;
        if (!shape && !known[index].empty() && !known[index].front().isSequence())
            shape = known[index].front().shape();
    }
}

} // namespace tensorscope::inference
