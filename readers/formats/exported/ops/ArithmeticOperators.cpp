#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/exported/ops/Call.h"

#include <numbers>

namespace tensorscope::exported {
namespace {

using namespace inference;

Kernel binary(Binary function, const char* second = "other")
{
    return single([=](const Call& call) { return apply(function, call.self(), call.tensor(second)); });
}

/// In float64, so that a power of the base gives a whole number once it is rounded.
Kernel logarithmTo(double logOfBase)
{
    return single([logOfBase](const Call& call) {
        return apply(Unary::Log, cast(call.self(), DType::Float64)) / logOfBase;
    });
}

Array timesAlpha(const Call& call, const Array& x)
{
    return call.has("alpha") ? x * call.tensor("alpha") : x;
}

Array truncated(const Array& x)
{
    return apply(Unary::Sign, x) * apply(Unary::Floor, apply(Unary::Abs, x));
}

Array quotientOp(const Call& call)
{
    const Array x = call.self();
    const Array divisor = call.tensor("other");
    const QString rounding = call.text("rounding_mode");
    if (rounding.isEmpty())
        return x / divisor;
    if (rounding == u"floor")
        return apply(Binary::FloorDivide, x, divisor);
    if (rounding != u"trunc")
        throw call.unsupported("rounding_mode");
    const Array quotient = apply(Binary::Quotient, x, divisor);
    return isInteger(quotient.dtype()) ? quotient : truncated(quotient);
}

/// Where the bounds cross, the upper one wins.
Array clampOp(const Call& call)
{
    Array x = call.self();
    if (call.has("min"))
        x = apply(Binary::Maximum, x, call.tensor("min"));
    return call.has("max") ? apply(Binary::Minimum, x, call.tensor("max")) : x;
}

Array exclusiveOrOp(const Call& call)
{
    return apply(Binary::NotEqual, cast(call.self(), DType::Bool), cast(call.tensor("other"), DType::Bool));
}

Array bitwiseNotOp(const Call& call)
{
    const Array x = call.self();
    return x.dtype() == DType::Bool ? apply(Unary::Not, x) : Array::scalar(-1, DType::Int64) - x;
}

Array isInfiniteOp(const Call& call)
{
    return apply(Binary::Equal, apply(Unary::Abs, call.self()),
                 Array::scalar(std::numeric_limits<float>::infinity()));
}

Array nanToNumberOp(const Call& call)
{
    const Array x = call.self();
    const double largest =
        x.dtype() == DType::Float64 ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
    const Array bound =
        select(apply(Binary::Greater, x, Array()), scalarFor(x, call.number("posinf", largest)),
               scalarFor(x, call.number("neginf", -largest)));
    const Array standIn = select(apply(Unary::IsNan, x), scalarFor(x, call.number("nan", 0)), bound);
    return select(apply(Unary::IsFinite, x), x, standIn);
}

Kernels logicOperators()
{
    return {
        {"__and__", binary(Binary::BitwiseAnd)},
        {"__or__", binary(Binary::BitwiseOr)},
        {"__xor__", binary(Binary::BitwiseXor)},
        {"bitwise_and", binary(Binary::BitwiseAnd)},
        {"bitwise_not", single(bitwiseNotOp)},
        {"bitwise_or", binary(Binary::BitwiseOr)},
        {"bitwise_xor", binary(Binary::BitwiseXor)},
        {"eq", binary(Binary::Equal)},
        {"ge", binary(Binary::GreaterEqual)},
        {"gt", binary(Binary::Greater)},
        {"isfinite", unary(Unary::IsFinite)},
        {"isinf", single(isInfiniteOp)},
        {"isnan", unary(Unary::IsNan)},
        {"le", binary(Binary::LessEqual)},
        {"logical_and", binary(Binary::And)},
        {"logical_not", unary(Unary::Not)},
        {"logical_or", binary(Binary::Or)},
        {"logical_xor", single(exclusiveOrOp)},
        {"lt", binary(Binary::Less)},
        {"masked_fill",
         single([](const Call& c) { return select(c.tensor("mask"), c.tensor("value"), c.self()); })},
        {"ne", binary(Binary::NotEqual)},
        {"where",
         single([](const Call& c) { return select(c.tensor("condition"), c.self(), c.tensor("other")); })},
    };
}

} // namespace

Kernels arithmeticOperators()
{
    Kernels kernels{
        {"abs", unary(Unary::Abs)},
        {"acos", unary(Unary::Acos)},
        {"acosh", unary(Unary::Acosh)},
        {"add", single([](const Call& c) { return c.self() + timesAlpha(c, c.tensor("other")); })},
        {"addcmul", single([](const Call& c) {
             return c.self() + c.tensor("tensor1") * c.tensor("tensor2") * c.number("value", 1);
         })},
        {"asin", unary(Unary::Asin)},
        {"asinh", unary(Unary::Asinh)},
        {"atan", unary(Unary::Atan)},
        {"atanh", unary(Unary::Atanh)},
        {"ceil", unary(Unary::Ceil)},
        {"clamp", single(clampOp)},
        {"clamp_max", single(clampOp)},
        {"clamp_min", single(clampOp)},
        {"clip", single(clampOp)},
        {"cos", unary(Unary::Cos)},
        {"cosh", unary(Unary::Cosh)},
        {"div", single(quotientOp)},
        {"erf", unary(Unary::Erf)},
        {"erfc", unary(Unary::Erfc)},
        {"exp", unary(Unary::Exp)},
        {"expm1", unary(Unary::Expm1)},
        {"floor", unary(Unary::Floor)},
        {"floor_divide", binary(Binary::FloorDivide)},
        {"fmod", binary(Binary::Remainder)},
        {"lerp",
         single([](const Call& c) { return c.self() + (c.tensor("end") - c.self()) * c.tensor("weight"); })},
        {"log", unary(Unary::Log)},
        {"log10", logarithmTo(std::numbers::ln10)},
        {"log1p", unary(Unary::Log1p)},
        {"log2", logarithmTo(std::numbers::ln2)},
        {"maximum", binary(Binary::Maximum)},
        {"minimum", binary(Binary::Minimum)},
        {"mul", binary(Binary::Multiply)},
        {"multiply", binary(Binary::Multiply)},
        {"nan_to_num", single(nanToNumberOp)},
        {"neg", unary(Unary::Negate)},
        {"pow", binary(Binary::Power, "exponent")},
        {"reciprocal", unary(Unary::Reciprocal)},
        {"remainder", binary(Binary::FloorModulo)},
        {"round", unary(Unary::Round)},
        {"rsqrt", unary(Unary::Rsqrt)},
        {"rsub", single([](const Call& c) { return c.tensor("other") - timesAlpha(c, c.self()); })},
        {"sign", unary(Unary::Sign)},
        {"sin", unary(Unary::Sin)},
        {"sinh", unary(Unary::Sinh)},
        {"sqrt", unary(Unary::Sqrt)},
        {"square", unary(Unary::Square)},
        {"sub", single([](const Call& c) { return c.self() - timesAlpha(c, c.tensor("other")); })},
        {"tan", unary(Unary::Tan)},
        {"true_divide", single(quotientOp)},
        {"trunc", single([](const Call& c) { return truncated(c.self()); })},
    };
    kernels.merge(logicOperators());
    return kernels;
}

} // namespace tensorscope::exported
