#include "readers/formats/keras/layers/Invocation.h"

#include "model/core/Limits.h"
#include "model/inference/ShapeOperations.h"

namespace tensorscope::keras {
namespace {

bool isTypedConstant(const QVariant& argument)
{
    return argument.metaType() == QMetaType::fromType<Array>();
}

/// What TensorFlow makes of Python's numbers when nothing asks for another type.
DType defaultTypeOf(const QVariant& literal)
{
    DType dtype = DType::Bool;
    for (const QVariant& item : flattened(literal)) {
        if (isWholeNumber(item))
            dtype = inference::commonType(
                dtype, std::in_range<std::int32_t>(item.toLongLong()) ? DType::Int32 : DType::Int64);
        else if (item.typeId() != QMetaType::Bool)
            dtype = DType::Float32;
    }
    return dtype;
}

} // namespace

Arguments boundArguments(const LayerConfig& layer, const CallConfig& call, const QString& parameters)
{
    QVariantMap values = layer.options.values();
    values.insert(call.named.values());
    Arguments arguments(values);
    QStringList names;
    for (const QString& parameter : parameters.split(' ', Qt::SkipEmptyParts)) {
        const QStringList spellings = parameter.split('|');
        names << spellings.front();
        for (const QString& spelling : spellings.mid(1))
            arguments.rename(spelling, spellings.front());
    }
    arguments.bind(call.positional, names);
    return arguments;
}

Array noMask()
{
    return {};
}

bool isMask(const Array& mask)
{
    return mask.rank() > 0;
}

Invocation::Invocation(const Binding& binding, const QString& parameters, const inference::Operands& operands,
                       Mode mode)
    : m_binding(binding)
    , m_operands(operands)
    , m_mode(mode)
    , m_options(boundArguments(*binding.layer, binding.call, parameters))
{
    if (isOutline())
        return;
    m_options = m_options.tracked();
    if (layer().kind == LayerConfig::Kind::Operation)
        m_options.ignore("name trainable");
    else
        m_policy = commonSettings(m_options);
}

Array Invocation::asComputed(const Array& x) const
{
    return cast(x, m_policy.value_or(inference::floatType(x.dtype())));
}

Array Invocation::array(const QString& name) const
{
    return autocast(uncastArray(name), m_policy);
}

Array Invocation::arrayFrom(const QVariant& argument) const
{
    return autocast(uncastFrom(argument), m_policy);
}

Array Invocation::uncastArray(const QString& name) const
{
    if (!m_options.has(name))
        throw Error(Text::tr("its argument \"%1\" is missing").arg(name));
    return uncastFrom(m_options.value(name));
}

Array Invocation::uncastFrom(const QVariant& argument) const
{
    if (const std::optional<TensorSlot> slot = slotIn(argument))
        return m_operands[slot->index];
    if (isTypedConstant(argument))
        return argument.value<Array>();
    if (isLiteral(argument) || !isList(argument))
        return inference::arrayOf(argument, defaultTypeOf(argument));
    Arrays items;
    for (const QVariant& item : argument.toList())
        items.push_back(uncastFrom(item));
    return inference::stack(items, 0);
}

Arrays Invocation::arrays(const QString& name) const
{
    const QVariant argument = m_options.value(name);
    if (!isList(argument))
        return argument.isValid() ? Arrays{arrayFrom(argument)} : Arrays();
    Arrays items;
    for (const QVariant& item : argument.toList())
        items.push_back(arrayFrom(item));
    return items;
}

Integers Invocation::integers(const QString& name) const
{
    Integers integers;
    for (const QVariant& item : flattened(m_options.value(name))) {
        Integers values;
        if (isLiteral(item)) {
            values = Arguments({{name, item}}).integers(name);
        } else if (const Array tensor = uncastFrom(item); tensor.isOutline()) {
            values.assign(std::min<std::int64_t>(elementCount(tensor.shape()), limits::rank + 1),
                          unknownSize);
        } else {
            values = tensor.integers();
        }
        integers.insert(integers.end(), values.begin(), values.end());
    }
    return integers;
}

std::optional<Array> Invocation::maskOn(const QVariant& argument) const
{
    const std::optional<TensorSlot> slot = slotIn(flattened(argument).value(0));
    if (!slot || !m_binding.maskOperands.contains(slot->index))
        return std::nullopt;
    const Array& mask = m_operands[m_binding.maskOperands.at(slot->index)];
    return isMask(mask) ? std::optional(mask) : std::nullopt;
}

std::optional<Array> Invocation::mask(const QString& name, const QString& tensor) const
{
    // A list has a mask for each input, of which the first is the sequence's.
    const QVariant passed = m_options.value(name);
    const QVariant first = flattened(passed).value(0);
    if (!first.isValid())
        return maskOn(m_options.values().value(tensor));
    return uncastFrom(isLiteral(first) ? passed : first);
}

Array Invocation::maskToPassOn() const
{
    return (m_binding.call.named.has("mask") ? mask() : maskOn(m_options.value("inputs"))).value_or(noMask());
}

Array Invocation::takeWeight()
{
    return autocast(takeUncastWeight(), m_policy);
}

Array Invocation::takeUncastWeight()
{
    const std::vector<Weight>& weights = layer().weights;
    if (m_weightsTaken >= weights.size())
        throw Error(Text::tr("the file holds %1 of its weights, which are too few").arg(weights.size()));
    const Tensor& tensor = weights[m_weightsTaken++].tensor;
    return isOutline() ? Array::outline(tensor.shape()) : Array::stored(tensor, task());
}

std::optional<Array> Invocation::takeWeightIf(const QString& setting)
{
    return m_options.flag(setting, true) ? std::optional(takeWeight()) : std::nullopt;
}

void Invocation::skipOtherWeights()
{
    m_weightsTaken = layer().weights.size();
}

void Invocation::requireAllConsumed() const
{
    m_options.requireAllConsumed();
    const std::size_t stored = layer().weights.size();
    if (m_weightsTaken != stored)
        throw Error(Text::tr("it has %1 weights where %2 are expected; it may be quantized, or a class of "
                             "the same name that is not Keras' own")
                        .arg(stored)
                        .arg(m_weightsTaken));
}

bool isLiteral(const QVariant& argument)
{
    return std::ranges::none_of(flattened(argument),
                                [](const QVariant& item) { return slotIn(item) || isTypedConstant(item); });
}

Error unsupportedUse(const QString& what)
{
    return Error(Text::tr("%1 is not supported").arg(what));
}

} // namespace tensorscope::keras
