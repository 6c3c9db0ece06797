#include "readers/formats/onnx/Onnx.h"

#include "readers/containers/io/ProtobufParse.h"
#include "readers/formats/onnx/OnnxGraph.h"
#include "readers/formats/onnx/OnnxNode.h"
#include "readers/formats/onnx/OnnxOutline.h"
#include "readers/formats/onnx/OnnxSettings.h"
#include "readers/formats/onnx/OnnxTensor.h"
#include "readers/formats/onnx/onnx.pb.h"
#include "readers/formats/onnx/ops/Types.h"
#include "readers/formats/weights/Conventions.h"

namespace tensorscope::onnx {
namespace {

QString textFrom(const std::string& bytes)
{
    return QString::fromStdString(bytes);
}

bool isWorthListing(const TensorMessage& constant)
{
    const bool isIndex = isInteger(dtypeNumbered(constant.data_type()).value_or(DType::Float32));
    return constant.dims_size() > 1 || (constant.dims_size() == 1 && constant.dims(0) > (isIndex ? 16 : 1));
}

/// Lists the tensors of a model's graph and of the graphs inside its nodes.
class TensorLister {
public:
    TensorLister(Catalog& catalog, ScannedModel& scanned)
        : m_catalog(catalog)
        , m_scanned(scanned)
    {
    }

    void list()
    {
        const GraphMessage& main = m_scanned.model.graph();
        m_settings = settingsIn(main);
        addGraph(main, {});
        assignRoles(m_catalog);
        // Some exporters keep all weights as constants. Beside initializers, those are shapes and the like.
        for (const std::size_t constant : m_constants) {
            TensorEntry& entry = m_catalog.tensors[constant];
            entry.role = main.initializer().empty() && entry.isParameter() ? Role::NonTrainable : Role::Other;
        }
    }

private:
    void addGraph(const GraphMessage& graph, const QString& function)
    {
        for (const TensorMessage& initializer : graph.initializer())
            addWeight(textFrom(initializer.name()), initializer, function);
        for (const NodeMessage& node : graph.node()) {
            for (const Attribute& attribute : node.attribute()) {
                if (attribute.has_t() && node.op_type() == "Constant" && isWorthListing(attribute.t())) {
                    m_constants.push_back(m_catalog.tensors.size());
                    addWeight(node.output().empty() ? QString() : textFrom(node.output(0)), attribute.t(),
                              function);
                }
                if (attribute.has_g())
                    addGraph(attribute.g(), nameOf(node) + '/' + textFrom(attribute.name()));
            }
        }
    }

    void addWeight(const QString& value, const TensorMessage& tensor, const QString& function)
    {
        // The branches of an If may use the same names.
        const QString name = m_names.contains(value) ? function + '/' + value : value;
        m_names.insert(name);
        m_scanned.listed.insert(&tensor, m_catalog.tensors.size());
        addTensor(m_catalog, name, tensor, m_scanned.files);
        if (m_settings.contains(value))
            m_catalog.tensors.back().role = Role::Other;
    }

    Catalog& m_catalog;
    ScannedModel& m_scanned;
    QSet<QString> m_names;
    QSet<QString> m_settings;
    std::vector<std::size_t> m_constants;
};

Catalog scanModel(const Probe& probe, const Task& task)
{
    const auto scanned =
        std::make_shared<ScannedModel>(ScannedModel{.files = {probe.location.parent(), probe.bytes}});
    Model& model = scanned->model;
    if (!tryParse(outlineOfModel(probe.bytes, task), model))
        throw Error(Text::tr("the model is damaged: its graph cannot be read"));

    Catalog catalog{.axisOrder = AxisOrder::ChannelsFirst};
    catalog.metadata["ir_version"] = std::int64_t(model.ir_version());
    catalog.metadata["producer"] = textFrom(model.producer_name() + ' ' + model.producer_version()).trimmed();
    for (const OperatorSet& set : model.opset_import())
        catalog.metadata[textFrom("opset " + set.domain()).trimmed()] = std::int64_t(set.version());
    for (const Pair& pair : model.metadata_props())
        catalog.metadata[textFrom(pair.key())] = textFrom(pair.value());
    TensorLister(catalog, *scanned).list();
    catalog.model = GraphSource(
        [scanned](const Catalog& listed, const Task& job) { return graphOf(*scanned, listed, job); });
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
