#include "model/inference/Elementwise.h"
#include "readers/formats/exported/ops/Call.h"

// Python's arithmetic on the sizes that were left open at export, and the checks on them.
namespace tensorscope::exported {
namespace {

using namespace inference;

Kernel onTwoNumbers(Binary function)
{
    return single(
        [function](const Call& call) { return apply(function, call.tensor("a"), call.tensor("b")); });
}

/// Each function has its own name for its one parameter.
Array onlyNumberOf(const Call& call)
{
    return call.tensor(call.values().keys().value(0));
}

Kernel onOneNumber(Unary function)
{
    return single([function](const Call& call) { return apply(function, onlyNumberOf(call)); });
}

Kernel toWholeNumber(Unary rounding)
{
    return single(
        [rounding](const Call& call) { return cast(apply(rounding, onlyNumberOf(call)), DType::Int64); });
}

Kernel toNumberOf(DType dtype)
{
    return single([dtype](const Call& call) { return cast(onlyNumberOf(call), dtype); });
}

Array trueQuotientOf(const Call& call)
{
    return cast(call.tensor("a"), DType::Float64) / call.tensor("b");
}

Array axisSizeOf(const Call& call)
{
    return Array::scalar(call.self().sizeOf(call.integer("dim")), DType::Int64);
}

Array elementCountOf(const Call& call)
{
    return Array::scalar(elementCount(call.self().shape()), DType::Int64);
}

/// No value depends on a check, so it runs only if it is asked for.
Arrays noOutputs(const Call&)
{
    throw Error(Text::tr("it is a check, and has no value"));
}

} // namespace

Kernels sizeOperators()
{
    const Kernel item = single([](const Call& call) { return call.self().withShape({}); });
    return {
        {"_assert_async", noOutputs},
        {"_assert_scalar", noOutputs},
        {"_assert_tensor_metadata", noOutputs},
        {"_local_scalar_dense", item},
        {"_operator.add", onTwoNumbers(Binary::Add)},
        {"_operator.and_", onTwoNumbers(Binary::And)},
        {"_operator.eq", onTwoNumbers(Binary::Equal)},
        {"_operator.floordiv", onTwoNumbers(Binary::FloorDivide)},
        {"_operator.ge", onTwoNumbers(Binary::GreaterEqual)},
        {"_operator.gt", onTwoNumbers(Binary::Greater)},
        {"_operator.le", onTwoNumbers(Binary::LessEqual)},
        {"_operator.lt", onTwoNumbers(Binary::Less)},
        {"_operator.mod", onTwoNumbers(Binary::FloorModulo)},
        {"_operator.mul", onTwoNumbers(Binary::Multiply)},
        {"_operator.ne", onTwoNumbers(Binary::NotEqual)},
        {"_operator.neg", onOneNumber(Unary::Negate)},
        {"_operator.or_", onTwoNumbers(Binary::Or)},
        {"_operator.pow", onTwoNumbers(Binary::Power)},
        {"_operator.sub", onTwoNumbers(Binary::Subtract)},
        {"_operator.truediv", single(trueQuotientOf)},
        {"item", item},
        {"math.ceil", toWholeNumber(Unary::Ceil)},
        {"math.floor", toWholeNumber(Unary::Floor)},
        {"math.trunc", toNumberOf(DType::Int64)},
        {"sym_constrain_range", noOutputs},
        {"sym_constrain_range_for_size", noOutputs},
        {"sym_numel", single(elementCountOf)},
        {"sym_size", single(axisSizeOf)},
        {"torch._sym_sqrt", onOneNumber(Unary::Sqrt)},
        {"torch.sym_float", toNumberOf(DType::Float64)},
        {"torch.sym_int", toNumberOf(DType::Int64)},
        {"torch.sym_max", onTwoNumbers(Binary::Maximum)},
        {"torch.sym_min", onTwoNumbers(Binary::Minimum)},
        {"torch.sym_not", onOneNumber(Unary::Not)},
    };
}

} // namespace tensorscope::exported
