#include "readers/formats/tensorflow/graph/GraphOperations.h"

#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"
#include "readers/formats/tensorflow/graph/GraphDescription.h"
#include "readers/formats/tensorflow/graph/GraphFile.h"
#include "readers/formats/tensorflow/graph/Nodes.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"
#include "readers/formats/tensorflow/wire/TensorMessage.h"

namespace tensorscope::tf {
namespace {

using TensorsByName = QHash<QString, Tensor>;

bool isSwitch(const pb::NodeDef& node)
{
    return node.op() == "Switch" || node.op() == "RefSwitch";
}

/// The end of an input pipeline takes the user's input, as a placeholder does.
bool takesInput(const pb::NodeDef& node)
{
    return node.op().starts_with("Placeholder") || node.op().starts_with("IteratorGetNext")
        || node.op().starts_with("QueueDequeue");
}

/// For the nodes that have no kernel to do it. An input pipeline is not run, so its attributes do not matter.
void requireKnownAttributes(const pb::NodeDef& node)
{
    const inference::Arguments attributes = opOf(node).attributes.tracked();
    ignoreDescriptiveAttributes(attributes);
    attributes.ignore("dtype shape value container shared_name debug_name allowed_devices");
    if (!takesInput(node) || node.op().starts_with("Placeholder"))
        attributes.requireAllConsumed();
}

/// `11 4 0,4:-` is the whole shape, then for each axis a start and a length, or `-` for all of it.
Tensor savedSlice(const Tensor& whole, const QString& description)
{
    Region region = wholeRegion(whole.shape());
    const QStringList extents = description.section(' ', -1).split(':', Qt::SkipEmptyParts);
    for (qsizetype axis = 0; axis < std::min(extents.size(), qsizetype(region.size())); ++axis) {
        const std::optional<std::int64_t> start = parseInteger(extents[axis].section(',', 0, 0));
        const std::optional<std::int64_t> length = parseInteger(extents[axis].section(',', 1, 1));
        if (start && length)
            region[axis] = {*start, *length};
    }
    return regionOf(whole, region);
}

class GraphTranslator {
public:
    GraphTranslator(const pb::GraphDef& graph, const ByteRange& bytes, const TensorsByName& variables)
        : m_graph(graph)
        , m_bytes(bytes)
        , m_variables(variables)
    {
        for (int index = 0; index < graph.node_size(); ++index)
            m_indexes.insert(toText(graph.node(index).name()), index);
        for (const pb::NodeDef& node : graph.node()) {
            if ((node.op() == "Assign" || node.op() == "AssignVariableOp") && node.input_size() >= 2)
                noteRestoring(node);
        }
    }

    /// Makes a described node one that runs, or says why it cannot.
    void translate(const pb::NodeDef& definition, Node& node) const
    {
        const Result<void> done = attempt([&] {
            connect(definition, node);
            define(definition, node);
        });
        const bool isFedOnly = takesInput(definition) && definition.op() != "PlaceholderWithDefault";
        if (!done || isFedOnly) {
            node.controls = node.producers();
            node.inputs.clear();
            node.guards.clear();
        }
        if (!done) {
            node.kind = Node::Kind::Computed;
            node.operation = nullptr;
            node.refusal = done.error().cause();
        }
    }

private:
    const pb::NodeDef& producerOf(const pb::NodeDef& node, int input) const
    {
        const int index =
            input < node.input_size() ? m_indexes.value(endpointOf(node.input(input)).node, -1) : -1;
        return index < 0 ? pb::NodeDef::default_instance() : m_graph.node(index);
    }

    /// The saver's own ops say which stored tensor, or which slice of one, goes into a variable.
    void noteRestoring(const pb::NodeDef& assignment)
    {
        const bool isIndirect = producerOf(assignment, 1).op() == "Identity";
        const pb::NodeDef& taker = isIndirect ? producerOf(assignment, 1) : assignment;
        const int input = isIndirect ? 0 : 1;
        const pb::NodeDef& restore = producerOf(taker, input);
        if (!restore.op().starts_with("Restore"))
            return;
        const int output = endpointOf(taker.input(input)).output;
        const auto listed = [&](int list) {
            const auto& strings = attribute(producerOf(restore, list), "value").tensor().string_val();
            return output < strings.size() ? toText(strings[output]) : QString();
        };
        const QString variable = endpointOf(assignment.input(0)).node;
        if (m_variables.contains(listed(1)) && !m_restored.contains(variable))
            m_restored.insert(variable, {listed(1), listed(2)});
    }

    Tensor valueOfVariable(const QString& name) const
    {
        if (m_restored.contains(name)) {
            const auto [stored, slice] = m_restored.value(name);
            return savedSlice(m_variables.value(stored), slice);
        }
        if (!m_variables.contains(name))
            throw Error(Text::tr("the checkpoint holds no value for this variable"));
        return m_variables.value(name);
    }

    void connect(const pb::NodeDef& definition, Node& node) const
    {
        if (takesInput(definition) && definition.op() != "PlaceholderWithDefault")
            return;
        for (const std::string& input : definition.input()) {
            const Endpoint endpoint = endpointOf(input);
            const int index = m_indexes.value(endpoint.node, -1);
            if (index < 0 && !endpoint.isControl)
                throw Error(Text::tr("its input \"%1\" is not in the graph").arg(endpoint.node));
            // Of control edges, only those from a branch's pivot bear on a value.
            if (endpoint.isControl && index >= 0 && m_graph.node(index).op() == "Identity"
                && isSwitch(producerOf(m_graph.node(index), 0)))
                node.guards.push_back(index);
        }
    }

    void define(const pb::NodeDef& definition, Node& node) const
    {
        if (takesInput(definition)) {
            node.kind = Node::Kind::Placeholder;
            node.shape = recordedShape(definition);
        } else if (isSwitch(definition)) {
            node.kind = Node::Kind::Switch;
        } else if (definition.op() == "Merge" || definition.op() == "RefMerge") {
            node.kind = Node::Kind::Merge;
        } else if (isVariable(definition)) {
            node.operation = inference::constant(valueOfVariable(node.name));
        } else if (definition.op() == "Const") {
            node.operation =
                inference::constant(tensorFrom(attribute(definition, "value").tensor(), m_bytes));
        } else {
            node.operation = operationOf(opOf(definition));
            // The integer type of an op that is not known may be its input's only.
            if (!node.operation && node.dtype && isInteger(*node.dtype))
                node.dtype.reset();
            return;
        }
        requireKnownAttributes(definition);
    }

    const pb::GraphDef& m_graph;
    const ByteRange& m_bytes;
    const TensorsByName& m_variables;
    QHash<QString, int> m_indexes;
    /// By variable: the stored tensor's name, and the description of a slice or nothing.
    QHash<QString, std::pair<QString, QString>> m_restored;
};

} // namespace

GraphSource graphInFile(const ByteRange& graphFile, const QString& fetchScript, const QString& refusal)
{
    return GraphSource([=](const Catalog& catalog, const Task& task) {
        const pb::MetaGraphDef meta =
            withErrorPath(graphFile.path(), [&] { return readGraphFile(graphFile, task); });
        Graph graph = describeGraph(meta.graph_def(), task);
        graph.fetchScript = fetchScript;
        graph.refusal = refusal;

        TensorsByName tensors;
        QHash<QString, std::size_t> indexes;
        for (const TensorEntry& entry : catalog.tensors) {
            tensors.insert(entry.name, entry.tensor);
            indexes.insert(entry.name, std::size_t(&entry - catalog.tensors.data()));
        }
        const GraphTranslator translator(meta.graph_def(), graphFile, tensors);
        for (int index = 0; index < meta.graph_def().node_size(); ++index) {
            task.throwIfStopped();
            Node& node = graph.nodes[index];
            if (indexes.contains(node.name))
                node.weights = {indexes[node.name]};
            if (refusal.isEmpty())
                translator.translate(meta.graph_def().node(index), node);
        }
        return graph;
    });
}

} // namespace tensorscope::tf
