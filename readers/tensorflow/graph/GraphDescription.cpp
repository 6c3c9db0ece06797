#include "readers/tensorflow/graph/GraphDescription.h"

#include "readers/tensorflow/graph/Nodes.h"
#include "readers/tensorflow/proto/graph.pb.h"
#include "readers/tensorflow/wire/Messages.h"

namespace tensorscope::tf {
namespace {

using NodeDefs = google::protobuf::RepeatedPtrField<pb::NodeDef>;

void addNodes(Graph& graph, const NodeDefs& definitions, const QString& function, const Task& task)
{
    QHash<QString, std::size_t> indexes;
    for (int index = 0; index < definitions.size(); ++index)
        indexes.insert(textOf(definitions[index].name()), graph.nodes.size() + index);

    for (const pb::NodeDef& definition : definitions) {
        task.throwIfStopped();
        GraphNode node{
            .name = textOf(definition.name()), .op = textOf(definition.op()), .function = function};
        node.fetchName = node.name + ":0";
        for (const std::string& input : definition.input()) {
            node.inputs << textOf(input);
            if (const auto producer = indexes.constFind(endpointOf(input).node); producer != indexes.cend())
                node.producers.push_back(*producer);
        }
        graph.nodes.push_back(std::move(node));
    }
}

} // namespace

Graph describeGraph(const pb::GraphDef& definition, const Task& task)
{
    Graph graph;
    addNodes(graph, definition.node(), {}, task);
    for (const pb::FunctionDef& function : definition.library().function())
        addNodes(graph, function.node_def(), textOf(function.signature().name()), task);
    return graph;
}

} // namespace tensorscope::tf
