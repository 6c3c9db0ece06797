#include "readers/formats/tensorflow/graph/GraphDescription.h"

#include "model/graph/GraphSearch.h"
#include "model/graph/ShapeInference.h"
#include "readers/formats/tensorflow/graph/Nodes.h"
#include "readers/formats/tensorflow/graph/Roles.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"
#include "readers/formats/tensorflow/wire/TensorMessage.h"

#include <QSet>

namespace tensorscope::tf {
namespace {

using NodeDefs = google::protobuf::RepeatedPtrField<pb::NodeDef>;
using NodeIndexes = QHash<QString, std::size_t>;
using inference::Array;
using inference::Arrays;

bool isHousekeeping(const Node& node)
{
    static const QSet<QStringView> scopes{u"gradients",
                                          u"gradient_tape",
                                          u"Initializer",
                                          u"save",
                                          u"init",
                                          u"init_all_tables",
                                          u"report_uninitialized_variables",
                                          u"saver_filename",
                                          u"AssignMovingAvg"};
    static const QStringList opPrefixes{"Assign",  "Apply", "ResourceApply",         "Save",
                                        "Restore", "NoOp",  "IsVariableInitialized", "VarIsInitializedOp"};
    const auto isItsScope = [](QStringView part) {
        return scopes.contains(withoutSerial(part)) || isOptimizerScope(part);
    };
    return std::ranges::any_of(QStringView(node.name).split('/'), isItsScope) || node.type.endsWith("Summary")
        || std::ranges::any_of(opPrefixes,
                               [&](const QString& prefix) { return node.type.startsWith(prefix); })
        || node.function.contains("_traced_") || node.function.contains("_backward_");
}

/// Also marks what only serves housekeeping, such as a variable's first value. A node that depends on an
/// input or a variable is never marked so: a loss is often used by nothing but its gradient.
void markAuxiliary(std::vector<Node>& nodes, const std::vector<std::size_t>& order)
{
    std::vector<bool> isFixed(nodes.size());
    for (const std::size_t index : order) {
        const Node& node = nodes[index];
        isFixed[index] = node.inputNames.isEmpty()
                           ? node.type == "Const"
                           : node.inputNames.size() == std::ssize(node.producers())
                                 && std::ranges::all_of(node.producers(), [&](std::size_t producer) {
                                        return bool(isFixed[producer]);
                                    });
    }

    std::vector<bool> isUsed(nodes.size());
    std::vector<bool> isUsedByModel(nodes.size());
    for (const std::size_t index : std::vector(order.rbegin(), order.rend())) {
        Node& node = nodes[index];
        const bool onlyServes = isUsed[index] && !isUsedByModel[index];
        node.isAuxiliary =
            isHousekeeping(node) || (onlyServes && (isFixed[index] || node.type == "ReadVariableOp"));
        for (const std::size_t producer : node.producers()) {
            isUsed[producer] = true;
            isUsedByModel[producer] = isUsedByModel[producer] || !node.isAuxiliary;
        }
    }
}

Arrays outputsKnownAhead(const pb::NodeDef& node, const inference::Operands& operands)
{
    // These never make more than they are given, so they may run on values.
    static const QSet<QByteArray> sizeArithmetic{"Add",          "AddV2", "Cast",  "ConcatV2", "FloorDiv",
                                                 "Identity",     "Mul",   "Pack",  "Prod",     "Slice",
                                                 "StridedSlice", "Sub",   "Unpack"};
    const auto isOutline = [](const Array& array) { return array.isOutline(); };
    const bool hasValues = std::ranges::none_of(operands.arrays, isOutline);
    if (node.op() == "Fill" || node.op().starts_with("Random") || node.op() == "TruncatedNormal")
        return operands.size() > 0 && !operands[0].isOutline()
                 ? Arrays{Array::outline(operands[0].integers())}
                 : Arrays();
    if (!hasKernel(toText(node.op()))
        || (hasValues && !sizeArithmetic.contains(QByteArray::fromStdString(node.op()))))
        return {};
    return outputsOf(opOf(node), operands);
}

Arrays foreseen(const pb::NodeDef& definition, const Node& node, const inference::Operands& operands)
{
    if (const std::optional<Shape> integers = smallConstant(definition); integers && node.shape)
        return {Array::ofIntegers(*integers).withShape(*node.shape)};
    if (node.inputNames.size() != std::ssize(node.producers()))
        return {};
    if (definition.op() == "Switch" || definition.op() == "RefSwitch")
        return {operands[0], operands[0]};
    if (definition.op() == "Merge")
        return operands[0].shape() == operands[1].shape() ? Arrays{Array::outline(operands[0].shape())}
                                                          : Arrays();
    return outputsKnownAhead(definition, operands);
}

void addNodes(Graph& graph, const NodeDefs& definitions, const QString& function, const Task& task)
{
    NodeIndexes indexes;
    for (int index = 0; index < definitions.size(); ++index)
        indexes.insert(toText(definitions[index].name()), index);

    std::vector<Node> nodes;
    std::vector<std::vector<std::size_t>> producers;
    for (const pb::NodeDef& definition : definitions) {
        task.throwIfStopped();
        Node node{.name = toText(definition.name()),
                  .type = toText(definition.op()),
                  .shape = recordedShape(definition),
                  .dtype = dtypeOfCode(outputType(definition)),
                  .function = function};
        node.outputNames = {node.name + ":0"};
        node.scope = node.name.section('/', 0, -2);
        node.attributes =
            attempt([&] { return propertiesOf(opOf(definition).attributes); }).value_or(Properties());
        for (const std::string& input : definition.input()) {
            node.inputNames << toText(input);
            const Endpoint endpoint = endpointOf(input);
            const auto producer = indexes.constFind(endpoint.node);
            if (producer != indexes.cend() && endpoint.isControl)
                node.controls.push_back(*producer);
            else if (producer != indexes.cend())
                node.inputs.push_back({*producer, std::size_t(endpoint.output)});
        }
        producers.push_back(node.producers());
        nodes.push_back(std::move(node));
    }

    markAuxiliary(nodes, producersFirst(producers));

    const std::size_t first = graph.nodes.size();
    for (Node& node : nodes) {
        for (Port& input : node.inputs)
            input.node += first;
        for (std::size_t& control : node.controls)
            control += first;
        graph.nodes.push_back(std::move(node));
    }
}

} // namespace

Graph describeGraph(const pb::GraphDef& definition, const Task& task)
{
    Graph graph;
    addNodes(graph, definition.node(), {}, task);
    // A function names its nodes' outputs and does not number them, so only recorded shapes are known there.
    inference::inferShapes(graph, task, [&](std::size_t index, const inference::Operands& operands) {
        return foreseen(definition.node(int(index)), graph.nodes[index], operands);
    });
    for (const pb::FunctionDef& function : definition.library().function())
        addNodes(graph, function.node_def(), toText(function.signature().name()), task);
    return graph;
}

} // namespace tensorscope::tf
