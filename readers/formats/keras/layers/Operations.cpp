#include "readers/formats/keras/layers/Operations.h"

#include "model/inference/ShapeOperations.h"
#include "readers/formats/tensorflow/ops/Operations.h"

namespace tensorscope::keras {
namespace {

using namespace inference;

const QString barePrefix = "raw_ops.";

/// A bare op's constants have lost their types. One that the op's own type can hold is taken to be of it.
Array inputOfBareOp(const Invocation& call, const QVariant& argument, std::optional<DType> dtype)
{
    Array plain = call.arrayFrom(argument);
    if (!isLiteral(argument) || !dtype || isInteger(*dtype) != isInteger(plain.dtype()))
        return plain;
    const Array typed = arrayOf(argument, *dtype);
    return isInteger(*dtype) && typed.integers() != plain.integers() ? plain : typed;
}

Arrays bareOp(Invocation& call)
{
    QVariantList arguments = call.positional();
    for (qsizetype position = 1; position <= arguments.size(); ++position)
        call.options().value('#' + QString::number(position));
    // The few that Keras 2.4 and later store in this way are binary.
    if (call.options().has("y"))
        arguments.append(call.options().value("y"));

    std::optional<DType> dtype = dtypeNamed(call.options().value("T").toString());
    if (!dtype && !arguments.isEmpty())
        dtype = call.arrayFrom(arguments[isLiteral(arguments.front()) ? arguments.size() - 1 : 0]).dtype();
    Operands inputs{{}, call.task()};
    for (const QVariant& argument : std::as_const(arguments))
        inputs.arrays.push_back(inputOfBareOp(call, argument, dtype));
    return tf::outputsOf({call.layer().name, call.layer().function.mid(barePrefix.size()), call.options()},
                         inputs);
}

const Rules& namedOperations()
{
    static const Rules rules = [] {
        Rules all;
        for (const OperationEntries& family : {arithmeticOperations(), layoutOperations()}) {
            for (const OperationEntry& entry : family) {
                for (const QString& name : QString(entry.names).split(' '))
                    all.insert(
                        name,
                        {.function = entry.function, .parameters = entry.parameters, .masks = entry.masks});
            }
        }
        return all;
    }();
    return rules;
}

} // namespace

Rule operationRule(const LayerConfig& layer)
{
    QString name = operationName(layer);
    if (name.startsWith(barePrefix))
        return tf::hasKernel(name.mid(barePrefix.size())) ? Rule{.function = bareOp, .parameters = {}}
                                                          : Rule();
    for (const QLatin1String module : {QLatin1String("compat.v1."), QLatin1String("math.")}) {
        if (name.startsWith(module))
            name.remove(0, module.size());
    }
    return namedOperations().value(name);
}

bool isOfTensorFlow(const Invocation& call)
{
    return !call.layer().function.isEmpty();
}

Arrays operandsAlike(const Invocation& call, const QVariantList& arguments, DType (*widen)(DType))
{
    // In Keras 3, a list of numbers is an array of the default type.
    const auto adapts = [&](const QVariant& argument) {
        return isLiteral(argument) && (isOfTensorFlow(call) || !isList(argument));
    };
    Arrays operands;
    DType dtype = DType::Bool;
    for (const QVariant& argument : arguments) {
        operands.push_back(call.arrayFrom(argument));
        if (!adapts(argument))
            dtype = commonType(dtype, operands.back().dtype());
    }
    if (call.isOutline())
        return operands;
    // In Keras 3, a float makes floats of integers.
    for (const Array& operand : operands) {
        const bool outranks = !isOfTensorFlow(call) && isInteger(dtype) && !isInteger(operand.dtype());
        dtype = dtype == DType::Bool || outranks ? operand.dtype() : dtype;
    }
    dtype = widen ? widen(dtype) : dtype;
    for (qsizetype index = 0; index < arguments.size(); ++index)
        operands[index] =
            adapts(arguments[index]) ? arrayOf(arguments[index], dtype) : cast(operands[index], dtype);
    return operands;
}

Integers axesOrAll(const Invocation& call, const Array& x)
{
    return call.options().has("axis") ? call.integers("axis") : axesInOrder(x.rank());
}

} // namespace tensorscope::keras
