#include "readers/formats/onnx/Onnx.h"

#include "model/core/Limits.h"
#include "model/core/Sorting.h"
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
        addLayers(main);
        m_catalog.graph = std::make_shared<Graph>(std::move(m_graph));
    }

private:
    void addGraph(const GraphMessage& graph, const QString& function)
    {
        for (const auto* infos : {&graph.input(), &graph.output(), &graph.value_info()}) {
            for (const ValueInfo& info : *infos)
                m_types.insert(textFrom(info.name()), &info.type().tensor_type());
        }
        for (const TensorMessage& initializer : graph.initializer())
            addWeight(textFrom(initializer.name()), initializer, function);
        for (const Node& node : graph.node())
            addNode(node, function);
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

    void addNode(const Node& message, const QString& function)
    {
        const QString output = message.output().empty() ? QString() : textFrom(message.output(0));
        GraphNode node{.name = message.name().empty() ? output : textFrom(message.name()),
                       .op = textFrom(message.op_type()),
                       .fetchName = output,
                       .shape = shapeOfValue(output),
                       .function = function};
        node.isAuxiliary = node.op == u"Constant";
        if (const auto dtype =
                m_types.contains(output) ? dtypeNumbered(m_types[output]->elem_type()) : std::nullopt)
            node.dtype = dtypeName(*dtype);
        for (const std::string& input : message.input()) {
            node.inputs << textFrom(input);
            if (const auto producer = m_producers.constFind(node.inputs.back());
                producer != m_producers.constEnd())
                node.producers.push_back(*producer);
        }

        for (const Attribute& attribute : message.attribute()) {
            if (attribute.has_t() && node.isAuxiliary && isWorthListing(attribute.t())) {
                m_constants.push_back(m_catalog.tensors.size());
                addWeight(output, attribute.t(), function);
            }
            if (attribute.has_g()) {
                // A branch or a loop's body uses the values around it, so the node depends on all of it.
                const std::size_t first = m_graph.nodes.size();
                addGraph(attribute.g(), node.name + '/' + textFrom(attribute.name()));
                for (std::size_t inner = first; inner < m_graph.nodes.size(); ++inner)
                    node.producers.push_back(inner);
            }
        }
        for (const std::string& value : message.output()) {
            if (!value.empty())
                m_producers.insert(textFrom(value), m_graph.nodes.size());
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

    /// A row for each input and each working node of the main graph.
    void addLayers(const GraphMessage& main)
    {
        QSet<QString> modelInputs;
        for (const ValueInfo& input : main.input()) {
            const QString name = textFrom(input.name());
            if (m_weights.contains(name))
                continue;
            modelInputs.insert(name);
            m_catalog.layers.push_back({.name = name, .type = "Input"});
            if (const auto shape = shapeOfValue(name))
                m_catalog.layers.back().outputShapes = {*shape};
        }
        for (const GraphNode& node : m_graph.nodes) {
            if (node.function.isEmpty() && !node.isAuxiliary)
                m_catalog.layers.push_back(layerOf(node, modelInputs));
        }
    }

    Layer layerOf(const GraphNode& node, const QSet<QString>& modelInputs) const
    {
        Layer layer{.name = node.name, .type = node.op};
        if (node.shape)
            layer.outputShapes = {*node.shape};
        QStringList values = node.inputs;
        for (const std::size_t producer : node.producers) {
            if (!m_graph.nodes[producer].function.isEmpty())
                values << m_graph.nodes[producer].inputs;
        }
        for (const QString& value : std::as_const(values)) {
            const GraphNode* producer =
                m_producers.contains(value) ? &m_graph.nodes[m_producers[value]] : nullptr;
            if (m_weights.contains(value) && m_catalog.tensors[m_weights[value]].isParameter())
                layer.weights.push_back(m_weights[value]);
            else if (modelInputs.contains(value))
                layer.inputs << value;
            else if (producer && producer->function.isEmpty() && !producer->isAuxiliary)
                layer.inputs << producer->name;
        }
        sortDistinct(layer.weights);
        return layer;
    }

    Catalog& m_catalog;
    ModelFiles m_files;
    Graph m_graph;
    /// By the names of values.
    QHash<QString, const ValueInfo::TensorType*> m_types;
    QHash<QString, std::size_t> m_producers;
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
