#include "readers/formats/onnx/OnnxNode.h"

#include "model/core/Limits.h"
#include "readers/formats/onnx/onnx.pb.h"
#include "readers/formats/onnx/ops/Types.h"

#include <charconv>

namespace tensorscope::onnx {
namespace {

enum AttributeType { Float = 1, Int = 2, String = 3, Floats = 6, Ints = 7, Strings = 8 };

/// The double with the same shortest digits, so that 1e-5 is shown as that. It rounds to the same float.
QVariant plainValue(float number)
{
    std::array<char, 32> digits{};
    double widened = number;
    std::from_chars(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr,
                    widened);
    return float(widened) == number ? widened : double(number);
}

QVariant plainValue(std::int64_t number)
{
    return qlonglong(number);
}

QVariant plainValue(const std::string& text)
{
    return QString::fromStdString(text);
}

template <class Field>
QVariantList plainList(const Field& field)
{
    QVariantList list;
    for (const auto& item : field)
        list << plainValue(item);
    return list;
}

/// `['', 'layer1', 'layer1.0', 'layer1.0.relu', 'relu_1']`, where the last is the node.
QString scopeInList(const QString& list)
{
    return list.section('\'', -4, -4).replace('.', '/');
}

/// `/layer1/layer1.0/relu/Relu`, where a module may repeat the name of the one around it.
QString scopeInName(const QString& name)
{
    QStringList modules;
    QString outer;
    for (const QString& part : name.section(';', 0, 0).section('/', 0, -2).split('/', Qt::SkipEmptyParts)) {
        modules << (part.startsWith(outer + '.') ? part.sliced(outer.size() + 1) : part);
        outer = part;
    }
    return modules.join('/').replace('.', '/');
}

} // namespace

QString nameOf(const NodeMessage& node)
{
    return QString::fromStdString(node.name().empty() && !node.output().empty() ? node.output(0)
                                                                                : node.name());
}

Node nodeNamedAs(const NodeMessage& message)
{
    Node node{.name = nameOf(message), .type = QString::fromStdString(message.op_type())};
    for (const std::string& input : message.input())
        node.inputNames << QString::fromStdString(input);
    for (const std::string& output : message.output())
        node.outputNames << QString::fromStdString(output);
    return node;
}

QString scopeOf(const NodeMessage& node)
{
    for (const Pair& pair : node.metadata_props()) {
        if (pair.key() == "pkg.torch.onnx.name_scopes")
            return scopeInList(QString::fromStdString(pair.value()));
    }
    if (const QString name = nameOf(node); name.contains('/'))
        return scopeInName(name);
    // A fused node has lost its modules, but its weight is still named after them.
    for (const std::string& input : node.input()) {
        if (input.ends_with(".weight"))
            return QString::fromStdString(input).section('.', 0, -2).replace('.', '/');
    }
    return {};
}

std::optional<Shape> recordedShape(const ValueInfo* value)
{
    if (!value)
        return std::nullopt;
    const ValueInfo::TensorType& type = value->type().tensor_type();
    if (!type.has_shape() || type.shape().dim_size() > limits::rank)
        return std::nullopt;
    Shape shape;
    for (const ValueInfo::Dimension& size : type.shape().dim())
        shape.push_back(size.has_dim_value() ? std::max(size.dim_value(), unknownSize) : unknownSize);
    return shape;
}

std::optional<DType> recordedType(const ValueInfo* value)
{
    return value ? dtypeNumbered(value->type().tensor_type().elem_type()) : std::nullopt;
}

QVariant valueOf(const Attribute& attribute, const TensorFinder& findTensor)
{
    // The first files give no type, and some writers leave out a value that is 0 or empty.
    const int type = attribute.type();
    if (attribute.has_t())
        return QVariant::fromValue(findTensor(attribute.t()));
    if (type == Float || (type == 0 && attribute.has_f()))
        return plainValue(attribute.f());
    if (type == Int || (type == 0 && attribute.has_i()))
        return plainValue(attribute.i());
    if (type == String || (type == 0 && attribute.has_s()))
        return plainValue(attribute.s());
    if (type == Floats || (type == 0 && !attribute.floats().empty()))
        return plainList(attribute.floats());
    if (type == Ints || (type == 0 && !attribute.ints().empty()))
        return plainList(attribute.ints());
    if (type == Strings || (type == 0 && !attribute.strings().empty()))
        return plainList(attribute.strings());
    return QVariant::fromValue(std::monostate());
}

} // namespace tensorscope::onnx
