#include "readers/formats/keras/CallConfig.h"

namespace tensorscope::keras {
namespace {

/// `[layer, call, output]`, which in Keras 2 may go on with the call's named arguments.
bool isTriple(const QVariant& value)
{
    const QVariantList items = value.toList();
    return isList(value) && (items.size() == 3 || items.size() == 4) && isText(items[0])
        && isWholeNumber(items[1]);
}

TensorReference referenceFrom(const QVariantList& triple)
{
    return {triple.value(0).toString(), triple.value(1).toLongLong(), triple.value(2).toLongLong()};
}

/// `value` with a slot in place of each tensor. Named arguments that follow a triple go to `trailing`.
QVariant withSlots(const QVariant& value, CallConfig& call, QVariant& trailing)
{
    if (isTriple(value)) {
        const QVariantList triple = value.toList();
        if (triple.size() == 4)
            trailing = triple[3];
        return triple[0] == "_CONSTANT_VALUE" ? triple[2] : call.slotFor(referenceFrom(triple));
    }
    if (isList(value)) {
        QVariantList items = value.toList();
        for (QVariant& item : items)
            item = withSlots(item, call, trailing);
        return items;
    }
    if (!isMap(value))
        return value;

    QVariantMap members = value.toMap();
    if (members.value("class_name") == "__keras_tensor__") {
        const Arguments config(members.value("config").toMap());
        TensorReference tensor = referenceFrom(config.value("keras_history").toList());
        tensor.shape = shapeFrom(config.value("shape"));
        return call.slotFor(std::move(tensor));
    }
    for (QVariant& member : members)
        member = withSlots(member, call, trailing);
    return members;
}

} // namespace

QVariant CallConfig::slotFor(TensorReference tensor)
{
    tensors.push_back(std::move(tensor));
    return QVariant::fromValue(TensorSlot{tensors.size() - 1});
}

std::optional<TensorSlot> slotIn(const QVariant& argument)
{
    if (argument.metaType() != QMetaType::fromType<TensorSlot>())
        return std::nullopt;
    return argument.value<TensorSlot>();
}

std::vector<TensorSlot> slotsIn(const QVariant& argument)
{
    std::vector<TensorSlot> found;
    for (const QVariant& item : flattened(argument)) {
        if (const std::optional<TensorSlot> slot = slotIn(item))
            found.push_back(*slot);
    }
    return found;
}

CallConfig parseCall(const QVariant& node)
{
    CallConfig call;
    QVariant named;
    const QVariantMap members = node.toMap();
    if (members.contains("args") && members.contains("kwargs")) {
        call.positional = withSlots(members.value("args"), call, named).toList();
        named = members.value("kwargs");
    } else {
        // Keras 2 has one positional argument, and wraps a layer's lone tensor in a list.
        const QVariant first = withSlots(node, call, named);
        const bool isWrapped = !isTriple(node) && isList(first) && first.toList().size() == 1;
        call.positional = isWrapped ? first.toList() : QVariantList{first};
    }
    QVariant unused;
    call.named = Arguments(withSlots(named, call, unused).toMap());
    return call;
}

std::vector<TensorReference> parseReferences(const QVariant& references)
{
    CallConfig call;
    QVariant unused;
    withSlots(references, call, unused);
    return call.tensors;
}

} // namespace tensorscope::keras
