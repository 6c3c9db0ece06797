#include "readers/formats/onnx/OnnxTranslator.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "readers/formats/onnx/OnnxNode.h"
#include "readers/formats/onnx/ops/Types.h"

namespace tensorscope::onnx {
namespace {

using inference::Arguments;
using inference::Operands;

bool isStandardDomain(const std::string& domain)
{
    return domain.empty() || domain == "ai.onnx";
}

std::int64_t opsetAmong(const google::protobuf::RepeatedPtrField<OperatorSet>& imports,
                        std::int64_t otherwise)
{
    const auto found = std::ranges::find_if(imports, isStandardDomain, &OperatorSet::domain);
    return found == imports.end() ? otherwise : found->version();
}

QString functionKey(const std::string& domain, const std::string& name, const std::string& overload)
{
    return QString::fromStdString(domain + "::" + name + "::" + overload);
}

const Kernel* kernelFor(const NodeMessage& node, std::int64_t opset)
{
    const QString type = QString::fromStdString(node.op_type());
    if (!isStandardDomain(node.domain())) {
        const QString domain = QString::fromStdString(node.domain());
        if (const Kernel* kernel = kernelOf(domain + '.' + type))
            return kernel;
        throw Error(Text::tr("this operator of the domain \"%1\" is not supported").arg(domain));
    }
    if (opset < 1 || opset > newestOpset)
        throw Error(Text::tr("opset %1 is not supported, only 1 to %2").arg(opset).arg(newestOpset));
    if (const Kernel* kernel = kernelOf(type))
        return kernel;
    throw Error(Text::tr("this operator is not supported"));
}

QStringList namesIn(const google::protobuf::RepeatedPtrField<std::string>& names)
{
    QStringList list;
    for (const std::string& name : names)
        list << QString::fromStdString(name);
    return list;
}

} // namespace

ModelContext::ModelContext(const ScannedModel& model, const Catalog& tensors, Task job)
    : scanned(model)
    , catalog(tensors)
    , task(std::move(job))
    , files(model.files)
{
    for (const Function& function : scanned.model.functions())
        functions.insert(functionKey(function.domain(), function.name(), function.overload()), &function);
}

Tensor ModelContext::tensorFor(const TensorMessage& message)
{
    const auto listed = scanned.listed.constFind(&message);
    return listed == scanned.listed.constEnd() ? tensorOf(message, files)
                                               : catalog.tensors.at(*listed).tensor;
}

void ModelContext::countCallOf(const Function& function)
{
    // Roughly the memory that its translation takes.
    constexpr std::int64_t nodeBytes = 1024;
    if (unfoldedBytes <= limits::headerBytes)
        unfoldedBytes += nodeBytes * (1 + function.node_size()) + 8 * std::int64_t(function.ByteSizeLong());
    if (unfoldedBytes > limits::headerBytes)
        throw Error(Text::tr("the model's functions unfold past the limit of %1")
                        .arg(byteSizeText(limits::headerBytes)));
}

Translator::Translator(ModelContext& context)
    : m_context(context)
    , m_opset(
          opsetAmong(context.scanned.model.opset_import(), context.scanned.model.ir_version() < 3 ? 1 : 0))
{
}

Port Translator::add(Node node, std::shared_ptr<const Op> op)
{
    m_body.ops.push_back(std::move(op));
    return m_body.graph.add(std::move(node));
}

Port Translator::addDefining(Node node, std::optional<DType> narrowType, std::shared_ptr<const Op> op)
{
    for (qsizetype output = 0; output < node.outputNames.size(); ++output) {
        const Port port{m_body.graph.nodes.size(), std::size_t(output)};
        m_values.insert(node.outputNames[output], {port, output == 0 ? narrowType : std::nullopt});
    }
    return add(std::move(node), std::move(op));
}

Port Translator::addSequenceOf(std::vector<Port> ports)
{
    return add({.inputs = std::move(ports), .operation = [](const Operands& operands) {
                    return Arrays{Array::sequence(operands.arrays)};
                }});
}

Port Translator::addInput(Node node)
{
    if (!node.refusal.isEmpty())
        return addDefining(std::move(node), std::nullopt);
    node.kind = Node::Kind::Placeholder;
    const std::optional<DType> narrowType = ifNarrow(node.dtype);
    if (narrowType)
        node.dtype = inference::computedType(*narrowType);
    const Port port = addDefining(std::move(node), narrowType);
    m_body.inputs.push_back(port.node);
    return port;
}

Port Translator::addInitializer(Node node, const TensorMessage& message)
{
    const Tensor tensor = m_context.tensorFor(message);
    node.operation = inference::constant(tensor);
    node.shape = tensor.shape();
    return addDefining(std::move(node), ifNarrow(tensor.dtype()));
}

Port Translator::addOperator(Node node, const NodeMessage& message)
{
    m_context.task.throwIfStopped();
    std::shared_ptr<const Op> op;
    const Result<std::optional<DType>> narrowType = attemptParsing([&] {
        op = std::make_shared<const Op>(translated(message, node));
        return narrowOutputOf(*op);
    });
    if (!narrowType) {
        node.refusal = narrowType.error().cause();
        return addDefining(std::move(node), std::nullopt);
    }
    node.operation = [op](const Operands& operands) { return outputsOf(*op, operands); };
    return addDefining(std::move(node), *narrowType, op);
}

std::optional<Port> Translator::find(const QString& value)
{
    const std::optional<Value> found = findValue(value);
    return found ? std::optional(found->port) : std::nullopt;
}

std::optional<Translator::Value> Translator::findValue(const QString& name)
{
    if (name.isEmpty())
        return std::nullopt;
    if (const auto own = m_values.constFind(name); own != m_values.constEnd())
        return *own;
    const std::optional<Value> outer = m_outer ? m_outer->findValue(name) : std::nullopt;
    if (!outer)
        return std::nullopt;
    const Port port =
        addDefining({.kind = Node::Kind::Placeholder, .outputNames = {name}}, outer->narrowType);
    m_body.captured.push_back(port.node);
    m_capturedPorts.push_back(outer->port);
    return Value{port, outer->narrowType};
}

Op Translator::translated(const NodeMessage& message, Node& node)
{
    Op op{.type = node.type, .opset = m_opset, .outputCount = std::size_t(node.outputNames.size())};
    while (op.outputCount > 0 && node.outputNames[qsizetype(op.outputCount) - 1].isEmpty())
        --op.outputCount;
    QString undefined;
    for (const QString& name : node.inputNames) {
        const std::optional<Value> value = findValue(name);
        op.isGiven.push_back(value.has_value());
        op.narrowTypes.push_back(value ? value->narrowType : std::nullopt);
        if (value)
            node.inputs.push_back(value->port);
        else if (!name.isEmpty() && !m_absent.contains(name))
            undefined = name;
    }
    op.attributes = attributesOf(message);
    node.attributes = inference::propertiesOf(op.attributes);
    if (!undefined.isEmpty())
        throw Error(Text::tr("no node or dense initializer before it gives its input \"%1\"").arg(undefined));

    if (const Function* function =
            m_context.functions.value(functionKey(message.domain(), message.op_type(), message.overload()))) {
        addFunction(op, node, *function);
        return op;
    }
    op.kernel = kernelFor(message, m_opset);
    for (const Attribute& attribute : message.attribute()) {
        if (attribute.has_g()) {
            op.attributes.set(QString::fromStdString(attribute.name()), qlonglong(op.bodies.size()));
            addSubgraph(op, node, attribute.g());
        }
    }
    return op;
}

Arguments Translator::attributesOf(const NodeMessage& message)
{
    const TensorFinder findTensor = std::bind_front(&ModelContext::tensorFor, &m_context);
    Arguments attributes;
    for (const Attribute& attribute : message.attribute()) {
        const QString referred = QString::fromStdString(attribute.ref_attr_name());
        if (!referred.isEmpty() && !m_callAttributes)
            throw Error(Text::tr("it refers to the attribute \"%1\", but is in no function").arg(referred));
        attributes.set(QString::fromStdString(attribute.name()), referred.isEmpty()
                                                                     ? valueOf(attribute, findTensor)
                                                                     : m_callAttributes->value(referred));
    }
    return attributes;
}

Translator Translator::nested() const
{
    constexpr int deepest = 40;
    if (m_depth == deepest)
        throw Error(Text::tr("its graphs are nested past the limit of %1 levels").arg(deepest));
    Translator inner(m_context);
    inner.m_depth = m_depth + 1;
    // Its results are kept as those of its node, which saves telling its inputs apart at each turn.
    inner.m_body.graph.serial = 0;
    return inner;
}

void Translator::addSubgraph(Op& op, Node& node, const GraphMessage& graph)
{
    Translator inner = nested();
    inner.m_opset = m_opset;
    inner.m_outer = this;
    inner.m_callAttributes = m_callAttributes;
    inner.m_absent = m_absent;
    for (const TensorMessage& initializer : graph.initializer())
        inner.addInitializer({.outputNames = {QString::fromStdString(initializer.name())}}, initializer);
    for (const ValueInfo& input : graph.input()) {
        if (const QString name = QString::fromStdString(input.name()); !inner.m_values.contains(name))
            inner.addInput({.outputNames = {name}});
    }
    QStringList outputs;
    for (const ValueInfo& output : graph.output())
        outputs << QString::fromStdString(output.name());
    addBody(op, node, inner, graph.node(), outputs);
}

void Translator::addFunction(Op& op, Node& node, const Function& function)
{
    m_context.countCallOf(function);
    Translator inner = nested();
    inner.m_opset = opsetAmong(function.opset_import(), inner.m_opset);

    const Arguments given = std::exchange(op.attributes, {}).tracked();
    inner.m_callAttributes.emplace();
    for (const QString& name : namesIn(function.attribute()))
        inner.m_callAttributes->set(name, given.value(name));
    for (const Attribute& byDefault : function.attribute_proto()) {
        const QString name = QString::fromStdString(byDefault.name());
        const TensorFinder findTensor = std::bind_front(&ModelContext::tensorFor, &m_context);
        inner.m_callAttributes->set(name,
                                    given.has(name) ? given.value(name) : valueOf(byDefault, findTensor));
    }
    given.requireAllConsumed();

    for (std::size_t input = 0; input < std::size_t(function.input_size()); ++input) {
        const QString name = QString::fromStdString(function.input(int(input)));
        if (input < op.isGiven.size() && op.isGiven[input])
            inner.addInput({.outputNames = {name}});
        else
            inner.m_absent.insert(name);
    }
    // No rule for a standard operator of the same name must apply to it.
    op.type.clear();
    op.kernel = functionKernel();
    addBody(op, node, inner, function.node(), namesIn(function.output()));
}

void Translator::addBody(Op& op, Node& node, Translator& inner,
                         const google::protobuf::RepeatedPtrField<NodeMessage>& nodes,
                         const QStringList& outputs)
{
    for (const NodeMessage& message : nodes)
        inner.addOperator(nodeNamedAs(message), message);
    std::vector<Port> results;
    for (const QString& name : outputs) {
        const std::optional<Value> value = inner.findValue(name);
        if (!value || value->narrowType)
            throw Error(
                Text::tr("the output \"%1\" of its graph is missing, or of an unsupported type").arg(name));
        results.push_back(value->port);
    }
    inner.m_body.outputs = inner.addSequenceOf(results);
    node.inputs.push_back(addSequenceOf(inner.m_capturedPorts));
    op.bodies.push_back(std::make_shared<const Body>(std::move(inner.m_body)));
}

} // namespace tensorscope::onnx
