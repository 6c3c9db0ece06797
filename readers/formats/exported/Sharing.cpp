#include "readers/formats/exported/Sharing.h"

#include "readers/formats/exported/ops/Operators.h"

namespace tensorscope::exported {
namespace {

QStringList operatorNames(const char* names)
{
    return QString(names).split(' ');
}

bool haveSameStrides(const ValueMeta& left, const ValueMeta& right)
{
    if (left.exampleShape != right.exampleShape)
        return false;
    for (std::size_t axis = 0; axis < left.strides.size(); ++axis) {
        if (left.exampleShape[axis] != 1 && left.strides[axis] != right.strides[axis])
            return false;
    }
    return true;
}

Sharing::Kind kindOf(const Statement& statement, const Body& body)
{
    static const QStringList views = operatorNames(
        "_unsafe_view as_strided broadcast_to chunk diagonal expand expand_as moveaxis movedim mT narrow "
        "numpy_T "
        "permute select slice split split_with_sizes squeeze swapaxes swapdims t transpose unbind unflatten "
        "unfold unsqueeze view view_as");
    static const QStringList identities = operatorNames(
        "alias alpha_dropout detach dropout feature_alpha_dropout feature_dropout lift_fresh positive "
        "requires_grad resolve_conj resolve_neg");
    // These copy only if they must, which the layouts of the export's example show.
    static const QStringList reshapes = operatorNames("flatten ravel reshape reshape_as");
    static const QStringList conversions = operatorNames("contiguous to type_as");

    const QString name = operatorNameOf(statement.target);
    if (identities.contains(name))
        return Sharing::Kind::Same;
    if (views.contains(name))
        return Sharing::Kind::View;

    const ValueMeta given = body.tensors.value(statement.operands.front().name);
    const ValueMeta result = body.tensors.value(statement.outputs.value(0));
    if (reshapes.contains(name))
        return given.isContiguous() == result.isContiguous() ? Sharing::Kind::View : Sharing::Kind::Fresh;
    if (conversions.contains(name)) {
        const bool isSame = given.dtype == result.dtype && given.device == result.device
                         && haveSameStrides(given, result)
                         && statement.arguments.values().value("copy") != true;
        return isSame ? Sharing::Kind::Same : Sharing::Kind::Fresh;
    }
    return Sharing::Kind::Fresh;
}

} // namespace

Sharing sharingOf(const Statement& statement, const Body& body)
{
    if (statement.operands.empty() || !statement.operands.front().isTensor)
        return {};
    // `squeeze_` and `dropout_` leave the elements as they are.
    if (const Sharing::Kind kind = kindOf(statement, body); kind != Sharing::Kind::Fresh)
        return {kind};

    const QVariant out = statement.arguments.values().value("out");
    if (out.canConvert<OperandSlot>())
        return {.written = {statement.operands[out.value<OperandSlot>().index].name}};
    const bool isKnown = isKnownOperator(statement.target);
    if (!isKnown && statement.outputs.value(0).isEmpty()) {
        Sharing sharing;
        for (const Operand& operand : statement.operands) {
            if (operand.isTensor)
                sharing.written << operand.name;
        }
        return sharing;
    }
    if (worksInPlace(statement.target))
        return {.written = {statement.operands.front().name}};
    return {isKnown ? Sharing::Kind::Fresh : Sharing::Kind::View};
}

} // namespace tensorscope::exported
