#include "readers/formats/onnx/OnnxGraph.h"

#include "readers/formats/onnx/OnnxNode.h"
#include "readers/formats/onnx/OnnxTranslator.h"
#include "readers/formats/onnx/ops/Foresight.h"
#include "readers/formats/onnx/ops/Types.h"

namespace tensorscope::onnx {
namespace {

/// Describes the nodes of the main graph and of the graphs inside them. Only the first are run as they stand:
/// an If or a Loop has its own translation of its graphs.
class GraphMaker {
public:
    explicit GraphMaker(ModelContext& context)
        : m_context(context)
        , m_main(context)
    {
    }

    Graph make()
    {
        addGraph(m_context.scanned.model.graph(), {});
        Graph& graph = m_main.body().graph;
        inference::inferShapes(graph, m_context.task, foresightOf(graph, m_main.body().ops));
        graph.layers = layersOfNodes(graph);
        graph.ordersInputs = true;
        return std::move(graph);
    }

private:
    void addGraph(const GraphMessage& graph, const QString& function)
    {
        for (const auto* infos : {&graph.input(), &graph.output(), &graph.value_info()}) {
            for (const ValueInfo& info : *infos)
                m_infos.insert(QString::fromStdString(info.name()), &info);
        }
        for (const TensorMessage& initializer : graph.initializer()) {
            Node node{.outputNames = {QString::fromStdString(initializer.name())},
                      .weights = parameterIn(initializer),
                      .function = function};
            node.dtype = dtypeNumbered(initializer.data_type());
            if (function.isEmpty())
                m_main.addInitializer(std::move(node), initializer);
            else
                addInner(std::move(node));
        }
        for (const ValueInfo& input : graph.input()) {
            const QString name = QString::fromStdString(input.name());
            const bool isTensor = !input.has_type() || input.type().has_tensor_type();
            if (function.isEmpty() && !m_main.find(name))
                m_main.addInput({.type = "Input",
                                 .refusal = isTensor
                                              ? QString()
                                              : Text::tr("an input that is no tensor is not supported"),
                                 .shape = recordedShape(&input),
                                 .dtype = recordedType(&input),
                                 .outputNames = {name}});
        }
        for (const NodeMessage& node : graph.node())
            addNode(node, function);
    }

    void addNode(const NodeMessage& message, const QString& function)
    {
        Node node = nodeNamedAs(message);
        const ValueInfo* const info = m_infos.value(node.outputNames.value(0));
        node.shape = recordedShape(info);
        node.dtype = recordedType(info);
        node.scope = scopeOf(message);
        node.function = function;
        node.isAuxiliary = node.type == u"Constant";
        for (const Attribute& attribute : message.attribute()) {
            if (attribute.has_t())
                node.weights = parameterIn(attribute.t());
            if (attribute.has_g())
                addInnerGraph(node, attribute);
        }
        if (function.isEmpty()) {
            for (const QString& value : node.outputNames)
                m_inner.remove(value);
            m_main.addOperator(std::move(node), message);
            return;
        }
        for (const QString& name : node.inputNames) {
            if (const std::optional<Port> port = m_inner.contains(name) ? m_inner[name] : m_main.find(name))
                node.inputs.push_back(*port);
        }
        addInner(std::move(node));
    }

    /// A branch or a loop's body uses the values around it, so the node depends on all of it.
    void addInnerGraph(Node& node, const Attribute& attribute)
    {
        const std::vector<Node>& nodes = m_main.body().graph.nodes;
        const std::size_t first = nodes.size();
        addGraph(attribute.g(), node.name + '/' + QString::fromStdString(attribute.name()));
        for (std::size_t inner = first; inner < nodes.size(); ++inner)
            node.controls.push_back(inner);
    }

    void addInner(Node node)
    {
        const QStringList values = node.outputNames;
        const Port port = m_main.add(std::move(node));
        for (qsizetype output = 0; output < values.size(); ++output) {
            if (!values[output].isEmpty())
                m_inner.insert(values[output], {port.node, std::size_t(output)});
        }
    }

    std::vector<std::size_t> parameterIn(const TensorMessage& tensor) const
    {
        const auto listed = m_context.scanned.listed.constFind(&tensor);
        if (listed == m_context.scanned.listed.constEnd()
            || !m_context.catalog.tensors.at(*listed).isParameter())
            return {};
        return {*listed};
    }

    ModelContext& m_context;
    Translator m_main;
    /// By the names of values.
    QHash<QString, const ValueInfo*> m_infos;
    QHash<QString, Port> m_inner;
};

} // namespace

Graph graphOf(const ScannedModel& scanned, const Catalog& catalog, const Task& task)
{
    ModelContext context(scanned, catalog, task);
    return GraphMaker(context).make();
}

} // namespace tensorscope::onnx
