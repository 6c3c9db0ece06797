#include "readers/formats/exported/ops/Call.h"

#include "model/core/Limits.h"
#include "model/inference/ShapeOperations.h"

namespace tensorscope::exported {
namespace {

using namespace inference;

QVariant withOperands(const QVariant& value, const Operands& operands)
{
    if (isList(value)) {
        QVariantList items = value.toList();
        for (QVariant& item : items)
            item = withOperands(item, operands);
        return items;
    }
    if (value.metaType() != QMetaType::fromType<OperandSlot>())
        return value;
    const auto slot = value.value<OperandSlot>();
    const Array& operand = operands[slot.index];
    if (slot.isTensor)
        return QVariant::fromValue(operand);
    if (operand.dtype() == DType::Bool)
        return operand.number() != 0;
    return isInteger(operand.dtype()) ? QVariant(qlonglong(operand.number()))
                                      : QVariant(double(operand.number()));
}

Arguments boundArguments(const Arguments& arguments, const Operands& operands)
{
    QVariantMap values = arguments.values();
    for (QVariant& value : values)
        value = withOperands(value, operands);
    return Arguments(values).tracked();
}

} // namespace

std::optional<DType> workingTypeOf(std::optional<DType> dtype)
{
    return dtype == DType::Float16 || dtype == DType::BFloat16 ? DType::Float32 : dtype;
}

Call::Call(const Operator& definition, const Operands& operands)
    : Arguments(boundArguments(definition.arguments, operands))
    , m_definition(definition)
    , m_task(operands.task)
{
    // A Python float is rounded to the precision of the tensors that it meets.
    const auto isDouble = [](const Array& x) { return x.rank() > 0 && x.dtype() == DType::Float64; };
    if (definition.dtype.value_or(DType::Float64) == DType::Float64
        || std::ranges::any_of(operands.arrays, isDouble))
        m_numberType = DType::Float64;
}

Array Call::tensor(const QString& name) const
{
    return arrayFrom(value(name), name);
}

std::optional<Array> Call::optionalTensor(const QString& name) const
{
    return has(name) ? std::optional(tensor(name)) : std::nullopt;
}

Arrays Call::tensors(const QString& name) const
{
    Arrays arrays;
    for (const QVariant& item : flattened(value(name)))
        arrays.push_back(arrayFrom(item, name));
    return arrays;
}

std::vector<std::optional<Array>> Call::optionalTensors(const QString& name) const
{
    std::vector<std::optional<Array>> arrays;
    for (const QVariant& item : flattened(value(name)))
        arrays.push_back(item.isValid() ? std::optional(arrayFrom(item, name)) : std::nullopt);
    return arrays;
}

DType Call::resultType() const
{
    ignore("dtype");
    if (!m_definition.dtype)
        throw Error(Text::tr("the file does not say what type it puts out"));
    return *m_definition.dtype;
}

std::optional<std::int64_t> Call::bound(const QString& name) const
{
    if (!has(name))
        return std::nullopt;
    if (!isWholeNumber(value(name)))
        throw unsupported(name);
    return std::clamp<std::int64_t>(value(name).toLongLong(), -limits::elements, limits::elements);
}

Integers Call::axes(const Array& x) const
{
    ignore("dim");
    const Integers given = integers("dim");
    return given.empty() || x.rank() == 0 ? axesInOrder(x.rank()) : given;
}

Array Call::arrayFrom(const QVariant& value, const QString& name) const
{
    if (value.metaType() == QMetaType::fromType<Array>())
        return value.value<Array>();
    if (value.typeId() == QMetaType::Bool)
        return Array::scalar(value.toInt(), DType::Bool);
    if (isWholeNumber(value))
        return Array::scalar(value.toLongLong(), DType::Int64);
    if (value.typeId() == QMetaType::Double)
        return Array::scalar(value.toDouble(), m_numberType);
    throw Error(Text::tr("its argument \"%1\" is missing or not understood").arg(name));
}

Kernel single(std::function<Array(const Call&)> function, const char* ignored)
{
    return [function = std::move(function), ignored](const Call& call) {
        call.ignore(ignored);
        return Arrays{function(call)};
    };
}

Kernel unary(Unary function)
{
    return single([function](const Call& call) { return apply(function, call.self()); });
}

} // namespace tensorscope::exported
