#include "readers/formats/tensorflow/graph/Nodes.h"

#include "model/core/Limits.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"
#include "readers/formats/tensorflow/wire/TensorMessage.h"

#include <set>
#include <span>

namespace tensorscope::tf {
namespace {

const pb::TensorShape* firstShapeIn(const pb::NodeDef& node, std::string_view name)
{
    const auto& shapes = attribute(node, name).list().shape();
    return shapes.empty() ? nullptr : &shapes[0];
}

/// A kind of value that no kernel reads becomes an empty dictionary, which still has to be accounted for.
QVariant argumentFrom(const pb::AttrValue& value)
{
    switch (value.value_case()) {
    case pb::AttrValue::kS:
        return toText(value.s());
    case pb::AttrValue::kI:
        return qlonglong(value.i());
    case pb::AttrValue::kF:
        return double(value.f());
    case pb::AttrValue::kB:
        return value.b();
    case pb::AttrValue::kType:
        return dataTypeName(value.type());
    case pb::AttrValue::kList: {
        QVariantList items;
        for (const qlonglong item : value.list().i())
            items.append(item);
        return items;
    }
    default:
        return QVariantMap();
    }
}

} // namespace

const pb::AttrValue& attribute(const pb::NodeDef& node, std::string_view name)
{
    for (const pb::NodeDef::Attr& entry : node.attr()) {
        if (entry.key() == name)
            return entry.value();
    }
    return pb::AttrValue::default_instance();
}

Op opOf(const pb::NodeDef& node)
{
    QVariantMap attributes;
    for (const pb::NodeDef::Attr& entry : node.attr())
        attributes.insert(toText(entry.key()), argumentFrom(entry.value()));
    return {toText(node.name()), toText(node.op()), inference::Arguments(attributes)};
}

std::optional<Shape> smallConstant(const pb::NodeDef& node)
{
    const pb::TensorProto& message = attribute(node, "value").tensor();
    const std::optional<DType> dtype = dtypeOfCode(message.dtype());
    if (node.op() != "Const" || !dtype || !isInteger(*dtype) || dtype == DType::UInt64)
        return std::nullopt;
    const Result<Tensor> tensor = attempt([&] { return tensorFrom(message); });
    if (!tensor || tensor->size() > 2 * limits::rank)
        return std::nullopt;
    Shape integers;
    for (const long double value : tensor->readAll<long double>())
        integers.push_back(std::int64_t(value));
    return integers;
}

bool isVariable(const pb::NodeDef& node)
{
    return node.op() == "VariableV2" || node.op() == "Variable" || node.op() == "VarHandleOp";
}

std::optional<Shape> recordedShape(const pb::NodeDef& node)
{
    const pb::TensorShape* shape = nullptr;
    if (node.op() == "Const")
        shape = &attribute(node, "value").tensor().tensor_shape();
    else if (attribute(node, "shape").has_shape()
             && (isVariable(node) || node.op().starts_with("Placeholder")))
        shape = &attribute(node, "shape").shape();
    else if (node.op().starts_with("IteratorGetNext"))
        shape = firstShapeIn(node, "output_shapes");
    if (!shape || shape->unknown_rank())
        shape = firstShapeIn(node, "_output_shapes");
    if (!shape || shape->unknown_rank() || shape->dim_size() > limits::rank)
        return std::nullopt;
    return shapeFrom(*shape);
}

int outputType(const pb::NodeDef& node)
{
    static const std::set<std::string_view> tests{"All",
                                                  "Any",
                                                  "Equal",
                                                  "Greater",
                                                  "GreaterEqual",
                                                  "InTopK",
                                                  "InTopKV2",
                                                  "IsFinite",
                                                  "IsInf",
                                                  "IsNan",
                                                  "IsVariableInitialized",
                                                  "Less",
                                                  "LessEqual",
                                                  "LogicalAnd",
                                                  "LogicalNot",
                                                  "LogicalOr",
                                                  "NotEqual"};
    if (tests.contains(node.op()))
        return pb::DT_BOOL;
    if (node.op().ends_with("Summary"))
        return pb::DT_STRING;
    if (node.op() == "Rank")
        return pb::DT_INT32;
    if (node.op() == "ResizeBilinear")
        return pb::DT_FLOAT;
    for (const char* name : {"DstT", "Tout", "out_type", "output_type"}) {
        if (const int type = attribute(node, name).type())
            return type;
    }
    // Those attributes are left out where they have their defaults.
    if (node.op() == "Shape" || node.op() == "Size")
        return pb::DT_INT32;
    if (node.op() == "ArgMax" || node.op() == "ArgMin" || node.op() == "Where")
        return pb::DT_INT64;
    for (const char* name : {"dtype", "Tparams", "T"}) {
        if (const int type = attribute(node, name).type())
            return type;
    }
    for (const char* name : {"output_types", "component_types"}) {
        if (const auto& types = attribute(node, name).list().type(); !types.empty())
            return types[0];
    }
    return 0;
}

QStringView withoutSerial(QStringView name)
{
    qsizetype end = name.size();
    while (end > 0 && name[end - 1].isDigit())
        --end;
    return end > 1 && end < name.size() && name[end - 1] == '_' ? name.first(end - 1) : name;
}

Endpoint endpointOf(std::string_view input)
{
    const bool isControl = input.starts_with('^');
    const QString text = toText(input.substr(isControl ? 1 : 0));
    const qsizetype colon = text.indexOf(':');
    if (colon < 0)
        return {text, 0, isControl};
    return {text.left(colon), std::max(text.section(':', -1).toInt(), 0), isControl};
}

} // namespace tensorscope::tf
