#include "readers/formats/onnx/Onnx.h"

#include "model/core/Limits.h"
#include "model/core/Sorting.h"
#include "model/graph/Graph.h"
#include "readers/containers/io/ProtobufParse.h"
#include "readers/formats/onnx/OnnxOutline.h"
#include "readers/formats/onnx/OnnxSettings.h"
#include "readers/formats/onnx/OnnxTensor.h"
#include "readers/formats/onnx/onnx.pb.h"
#include "readers/formats/weights/Conventions.h"

namespace tensorscope::onnx {
namespace {

QString textFrom(const std::string& bytes)
{
    return QString::fromStdString(bytes);
}

/// Fills a catalog from a model's graph and the graphs inside its nodes.
class GraphReader {
public:
    GraphReader(Catalog& catalog, ModelFiles files)
        : m_catalog(catalog)
        , m_files(std::move(files))
    {
    }

    void read(const GraphMessage& main)
    {
        m_settings = settingsIn(main);
        addGraph(main, {});
        assignRoles(m_catalog);
        // Some exporters keep all weights as constants. Beside initializers, those are shapes and the like.
        for (const std::size_t constant : m_constants) {
            TensorEntry& entry = m_catalog.tensors[constant];
            entry.role = main.initializer().empty() && entry.isParameter() ? Role::NonTrainable : Role::Other;
        }
        for (Node& node : m_graph.nodes)
            std::erase_if(node.weights,
                          [this](std::size_t weight) { return !m_catalog.tensors[weight].isParameter(); });
        m_graph.layers = layersOfNodes(m_graph);
        m_graph.refusal = Text::tr("ONNX operators cannot be run");
        m_catalog.model = GraphSource(std::move(m_graph));
    }

private:
    void addGraph(const GraphMessage& graph, const QString& function)
    {
        for (const auto* infos : {&graph.input(), &graph.output(), &graph.value_info()}) {
            for (const ValueInfo& info : *infos)
                m_types.insert(textFrom(info.name()), &info.type().tensor_type());
        }
        for (const TensorMessage& initializer : graph.initializer()) {
            const QString name = textFrom(initializer.name());
            addValue({.weights = {m_catalog.tensors.size()}, .function = function}, name);
            addWeight(name, initializer, function);
        }
        for (const ValueInfo& input : graph.input()) {
            if (function.isEmpty() && !m_weights.contains(textFrom(input.name())))
                addValue({.type = "Input", .kind = Node::Kind::Placeholder}, textFrom(input.name()));
        }
        for (const NodeMessage& node : graph.node())
            addNode(node, function);
    }

    void addValue(Node node, const QString& name)
    {
        node.outputNames = {name};
        node.shape = shapeOfValue(name);
        m_producers.insert(name, m_graph.add(std::move(node)));
    }

    void addWeight(const QString& value, const TensorMessage& tensor, const QString& function)
    {
        // The branches of an If may use the same names.
        const QString name = m_weights.contains(value) ? function + '/' + value : value;
        m_weights.insert(name, m_catalog.tensors.size());
        addTensor(m_catalog, name, tensor, m_files);
        if (m_settings.contains(value))
            m_catalog.tensors.back().role = Role::Other;
    }

    void addNode(const NodeMessage& message, const QString& function)
    {
        const QString output = message.output().empty() ? QString() : textFrom(message.output(0));
        Node node{.name = message.name().empty() ? output : textFrom(message.name()),
                  .type = textFrom(message.op_type()),
                  .shape = shapeOfValue(output),
                  .function = function};
        node.isAuxiliary = node.type == u"Constant";
        if (m_types.contains(output))
            node.dtype = dtypeNumbered(m_types[output]->elem_type());
        for (const std::string& input : message.input()) {
            node.inputNames << textFrom(input);
            if (const auto producer = m_producers.constFind(node.inputNames.back());
                producer != m_producers.constEnd())
                node.inputs.push_back(*producer);
        }

        for (const Attribute& attribute : message.attribute()) {
            if (attribute.has_t() && node.isAuxiliary && isWorthListing(attribute.t())) {
                m_constants.push_back(m_catalog.tensors.size());
                node.weights = {m_catalog.tensors.size()};
                addWeight(output, attribute.t(), function);
            }
            if (attribute.has_g()) {
                // A branch or a loop's body uses the values around it, so the node depends on all of it.
                const std::size_t first = m_graph.nodes.size();
                addGraph(attribute.g(), node.name + '/' + textFrom(attribute.name()));
                for (std::size_t inner = first; inner < m_graph.nodes.size(); ++inner)
                    node.controls.push_back(inner);
            }
        }
        for (const std::string& value : message.output()) {
            if (!value.empty())
                m_producers.insert(textFrom(value),
                                   {m_graph.nodes.size(), std::size_t(node.outputNames.size())});
            node.outputNames << textFrom(value);
        }
        m_graph.nodes.push_back(std::move(node));
    }

    static bool isWorthListing(const TensorMessage& constant)
    {
        const bool isIndex = isInteger(dtypeNumbered(constant.data_type()).value_or(DType::Float32));
        return constant.dims_size() > 1
            || (constant.dims_size() == 1 && constant.dims(0) > (isIndex ? 16 : 1));
    }

    std::optional<Shape> shapeOfValue(const QString& value) const
    {
        const ValueInfo::TensorType* type = m_types.value(value);
        if (!type || !type->has_shape() || type->shape().dim_size() > limits::rank)
            return std::nullopt;
        Shape shape;
        for (const ValueInfo::Dimension& size : type->shape().dim())
            shape.push_back(size.has_dim_value() ? std::max(size.dim_value(), unknownSize) : unknownSize);
        return shape;
    }

    Catalog& m_catalog;
    ModelFiles m_files;
    Graph m_graph;
    /// By the names of values.
    QHash<QString, const ValueInfo::TensorType*> m_types;
    QHash<QString, Port> m_producers;
    QHash<QString, std::size_t> m_weights;
    QSet<QString> m_settings;
    std::vector<std::size_t> m_constants;
};

Catalog scanModel(const Probe& probe, const Task& task)
{
    Model model;
    if (!tryParse(outlineOfModel(probe.bytes, task), model))
        throw Error(Text::tr("the model is damaged: its graph cannot be read"));

    Catalog catalog{.axisOrder = AxisOrder::ChannelsFirst};
    catalog.metadata["ir_version"] = std::int64_t(model.ir_version());
    catalog.metadata["producer"] = textFrom(model.producer_name() + ' ' + model.producer_version()).trimmed();
    for (const OperatorSet& set : model.opset_import())
        catalog.metadata[textFrom("opset " + set.domain()).trimmed()] = std::int64_t(set.version());
    for (const Pair& pair : model.metadata_props())
        catalog.metadata[textFrom(pair.key())] = textFrom(pair.value());
    GraphReader(catalog, {probe.location.parent(), probe.bytes}).read(model.graph());
    return catalog;
}

} // namespace
} // namespace tensorscope::onnx

namespace tensorscope {

Format onnxFormat()
{
    const auto recognises = [](const Probe& probe) {
        return probe.head.startsWith('\x08')
            && (probe.path().endsWith(u".onnx") || onnx::beginsAsModel(probe.bytes));
    };
    return {.name = Text::tr("ONNX model"),
            .globs = {"*.onnx"},
            .recognises = recognises,
            .scan = onnx::scanModel};
}

} // namespace tensorscope
