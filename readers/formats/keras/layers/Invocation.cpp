#include "readers/formats/keras/layers/Invocation.h"

#include "model/core/Limits.h"
#include "model/inference/ShapeOperations.h"

namespace tensorscope::keras {

Invocation::Invocation(const Binding& binding, const inference::Operands& operands, Mode mode)
    : m_binding(binding)
    , m_operands(operands)
    , m_mode(mode)
    , m_options(binding.layer->options.with(binding.call.named))
{
}

QVariant Invocation::argument(qsizetype position, const QStringList& names) const
{
    if (position < positional().size())
        return positional()[position];
    for (const QString& name : names) {
        if (m_options.has(name))
            return m_options.value(name);
    }
    return {};
}

Array Invocation::array(const QVariant& argument) const
{
    if (const std::optional<TensorSlot> slot = slotIn(argument))
        return m_operands[slot->index];
    if (isList(argument))
        return inference::stack(arrays(argument), 0);
    bool isNumber = false;
    const double number = argument.toDouble(&isNumber);
    if (!isNumber)
        throw Error(Text::tr("one of its arguments is missing or not understood"));
    if (isOutline())
        return Array::outline({});
    return Array::scalar(float(number), isWholeNumber(argument) ? DType::Int32 : DType::Float32);
}

Arrays Invocation::arrays(const QVariant& argument) const
{
    if (!isList(argument))
        return argument.isValid() ? Arrays{array(argument)} : Arrays();
    Arrays items;
    for (const QVariant& item : argument.toList())
        items.push_back(array(item));
    return items;
}

Integers Invocation::integers(const QVariant& argument) const
{
    Integers integers;
    for (const QVariant& item : argument.isValid() ? flattened(argument) : QVariantList()) {
        if (!slotIn(item)) {
            integers.push_back(Options({{"argument", item}}).integer("argument"));
            continue;
        }
        const Array tensor = array(item);
        const std::int64_t count = std::min<std::int64_t>(elementCount(tensor.shape()), limits::rank + 1);
        const Integers values = tensor.isOutline() ? Integers(count, unknownSize) : tensor.integers();
        integers.insert(integers.end(), values.begin(), values.end());
    }
    return integers;
}

Arrays Invocation::inputs() const
{
    Arrays tensors = arrays(flattened(argument(0, {"inputs"})));
    if (tensors.empty())
        throw Error(Text::tr("it has no inputs"));
    return tensors;
}

std::optional<Array> Invocation::maskOf(const QVariant& argument, const QString& name) const
{
    if (const QVariant passed = flattened(m_options.value(name)).value(0); slotIn(passed))
        return array(passed);
    const std::optional<TensorSlot> slot = slotIn(flattened(argument).value(0));
    if (!slot || !m_binding.maskOperands.contains(slot->index))
        return std::nullopt;
    return m_operands[m_binding.maskOperands.at(slot->index)];
}

Array Invocation::takeWeight()
{
    const std::vector<Weight>& weights = m_binding.layer->weights;
    if (m_weightsTaken >= weights.size())
        throw Error(Text::tr("the file holds %1 of its weights, which are too few").arg(weights.size()));
    const Tensor& tensor = weights[m_weightsTaken++].tensor;
    return isOutline() ? Array::outline(tensor.shape()) : Array::read(tensor, task());
}

std::optional<Array> Invocation::takeWeightIf(const QString& setting)
{
    return m_options.flag(setting, true) ? std::optional(takeWeight()) : std::nullopt;
}

void Invocation::requireAllWeightsTaken() const
{
    const std::size_t stored = m_binding.layer->weights.size();
    if (m_weightsTaken != stored)
        throw Error(Text::tr("it has %1 weights where %2 are expected; it may be quantized, or a class of "
                             "the same name that is not Keras' own")
                        .arg(stored)
                        .arg(m_weightsTaken));
}

Error unsupportedUse(const QString& what)
{
    return Error(Text::tr("%1 is not supported").arg(what));
}

} // namespace tensorscope::keras
