#include "model/inference/Algebra.h"
#include "model/inference/Einsum.h"
#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/onnx/ops/Op.h"

#include <cmath>

namespace tensorscope::onnx {
namespace {

using namespace inference;

Kernel unaryOp(Unary function)
{
    return single([=](const Call& call) {
        const Array result = apply(function, call[0]);
        return result.dtype() == DType::Bool ? result : cast(result, call[0].dtype());
    });
}

/// Before opset 7, an attribute said at which axis of the first operand the second's begin.
Array secondOperand(const Call& call)
{
    Array operand = call[1];
    if (call.op.opset >= 7)
        return operand;
    call.attributes.ignore("broadcast");
    const std::int64_t axis = call.attributes.integer("axis", call[0].rank() - operand.rank());
    for (std::int64_t end = std::max<std::int64_t>(axis, 0) + operand.rank(); end < call[0].rank(); ++end)
        operand = expandDims(operand, -1);
    return operand;
}

Kernel binaryOp(Binary function)
{
    return single([=](const Call& call) { return apply(function, call[0], secondOperand(call)); });
}

Kernel variadicOp(Binary function)
{
    return single([=](const Call& call) { return fold(function, call.inputs()); });
}

Array meanOp(const Call& call)
{
    return fold(Binary::Add, call.inputs()) / double(call.inputs().size());
}

Array powOp(const Call& call)
{
    const Array& base = call[0];
    const Array exponent = secondOperand(call);
    // Norms and GELU are written with these, and a product is many times as quick.
    if (!exponent.isOutline() && exponent.rank() == 0 && (exponent.number() == 2 || exponent.number() == 3)) {
        const Array wide = isInteger(base.dtype()) ? base : cast(base, fullPrecision(base.dtype()));
        return cast(exponent.number() == 2 ? wide * wide : wide * wide * wide, base.dtype());
    }
    const bool isMixed = isInteger(base.dtype()) != isInteger(exponent.dtype());
    return cast(apply(Binary::Power, isMixed ? cast(base, DType::Float64) : base, exponent), base.dtype());
}

Array modOp(const Call& call)
{
    return apply(call.attributes.flag("fmod") ? Binary::Remainder : Binary::FloorModulo, call[0], call[1]);
}

/// Where the bounds cross, the upper wins.
Array clipOp(const Call& call)
{
    Array result = call[0];
    if (const std::optional<Array> low = call.setting(1, "min", 11, result.dtype()))
        result = apply(Binary::Maximum, result, low->withShape({}));
    if (const std::optional<Array> high = call.setting(2, "max", 11, result.dtype()))
        result = apply(Binary::Minimum, result, high->withShape({}));
    return result;
}

Array isInfOp(const Call& call)
{
    const auto equals = [&](const char* attribute, double infinity) {
        const double sought = call.attributes.flag(attribute, true) ? infinity : std::nan("");
        return apply(Binary::Equal, call[0], Array::scalar(sought));
    };
    return apply(Binary::Or, equals("detect_negative", -HUGE_VAL), equals("detect_positive", HUGE_VAL));
}

Array isAbove(const Array& x, double threshold)
{
    return apply(Binary::Greater, x, scalarFor(x, threshold));
}

Array scaledElu(const Array& x, double alpha)
{
    const Array plain = apply(Unary::Elu, x);
    return alpha == 1 ? plain : leakyRelu(plain, scalarFor(plain, alpha));
}

Array hardSigmoid(const Array& x, double alpha, double beta)
{
    return clip(x * alpha + beta, 0, 1);
}

Array preluOp(const Call& call)
{
    const Array& x = call[0];
    // Before opset 7 there was no broadcasting, and a slope for each channel.
    const bool isByChannel = call.op.opset < 7 && call[1].rank() == 1 && call[1].sizeOf(0) > 1;
    const Array slope = isByChannel ? alongAxes(call[1], x, {1}) : call[1];
    return isInteger(x.dtype()) ? select(isAbove(x, 0), x, x * slope) : leakyRelu(x, slope);
}

Array shrinkOp(const Call& call)
{
    const double threshold = call.attributes.number("lambd", 0.5);
    const double bias = call.attributes.number("bias", 0);
    const Array& x = call[0];
    const Array below = select(apply(Binary::Less, x, scalarFor(x, -threshold)), x + bias, scalarFor(x, 0));
    return cast(select(isAbove(x, threshold), x + -bias, below), x.dtype());
}

Array gemmOp(const Call& call)
{
    call.attributes.ignore("broadcast");
    const double alpha = call.attributes.number("alpha", 1);
    const double beta = call.attributes.number("beta", 1);
    requireFit(call[0].rank() == 2 && call[1].rank() == 2, call[0].shape(), call[1].shape());
    const Array left = call.attributes.flag("transA") ? transpose(call[0], {1, 0}) : call[0];
    const bool isLinear = call.attributes.flag("transB");
    const std::optional<Array> addend = beta == 0 ? std::nullopt : call.optional(2);
    if (isLinear && alpha == 1 && beta == 1 && addend && addend->shape() == Shape{call[1].sizeOf(0)})
        return linear(left, call[1], addend, call.task);

    Array result = isLinear ? linear(left, call[1], {}, call.task) : matMul(left, call[1], call.task);
    if (alpha != 1)
        result = result * alpha;
    if (addend)
        result = result + (beta == 1 ? *addend : *addend * beta);
    return cast(result, left.dtype());
}

Kernels activationOps()
{
    // A function of the first input, and of `alpha` with this default.
    const auto withAlpha = [](double otherwise, Array (*function)(const Array&, double)) {
        return single(
            [=](const Call& call) { return function(call[0], call.attributes.number("alpha", otherwise)); });
    };
    return {
        {"Celu", withAlpha(1,
                           [](const Array& x, double alpha) {
                               return select(isAbove(x, 0), x, apply(Unary::Expm1, x / alpha) * alpha);
                           })},
        {"Elu", withAlpha(1, [](const Array& x, double alpha) { return scaledElu(x, alpha); })},
        {"Gelu", single([](const Call& call) {
             return apply(call.attributes.choice<Unary>("approximate",
                                                        {{"none", Unary::Gelu}, {"tanh", Unary::GeluTanh}}),
                          call[0]);
         })},
        {"HardSigmoid", single([](const Call& call) {
             return hardSigmoid(call[0], call.attributes.number("alpha", 0.2),
                                call.attributes.number("beta", 0.5));
         })},
        {"HardSwish", single([](const Call& call) { return call[0] * hardSigmoid(call[0], 1. / 6, 0.5); })},
        {"LeakyRelu",
         withAlpha(0.01, [](const Array& x, double alpha) { return leakyRelu(x, scalarFor(x, alpha)); })},
        {"PRelu", single(preluOp)},
        {"Selu", single([](const Call& call) {
             return scaledElu(call[0], call.attributes.number("alpha", 1.6732632423543772))
                  * call.attributes.number("gamma", 1.0507009873554805);
         })},
        {"Shrink", single(shrinkOp)},
        {"Swish",
         withAlpha(1, [](const Array& x, double alpha) { return x * apply(Unary::Sigmoid, x * alpha); })},
        {"ThresholdedRelu",
         withAlpha(
             1, [](const Array& x, double alpha) { return select(isAbove(x, alpha), x, scalarFor(x, 0)); })},
    };
}

} // namespace

Kernels arithmeticOps()
{
    constexpr std::pair<const char*, Unary> unaries[] = {
        {"Abs", Unary::Abs},
        {"Acos", Unary::Acos},
        {"Acosh", Unary::Acosh},
        {"Asin", Unary::Asin},
        {"Asinh", Unary::Asinh},
        {"Atan", Unary::Atan},
        {"Atanh", Unary::Atanh},
        {"Ceil", Unary::Ceil},
        {"Cos", Unary::Cos},
        {"Cosh", Unary::Cosh},
        {"Erf", Unary::Erf},
        {"Exp", Unary::Exp},
        {"Floor", Unary::Floor},
        {"IsNaN", Unary::IsNan},
        {"Log", Unary::Log},
        {"Mish", Unary::Mish},
        {"Neg", Unary::Negate},
        {"Not", Unary::Not},
        {"Reciprocal", Unary::Reciprocal},
        {"Relu", Unary::Relu},
        {"Round", Unary::Round},
        {"Sigmoid", Unary::Sigmoid},
        {"Sign", Unary::Sign},
        {"Sin", Unary::Sin},
        {"Sinh", Unary::Sinh},
        {"Softplus", Unary::Softplus},
        {"Softsign", Unary::Softsign},
        {"Sqrt", Unary::Sqrt},
        {"Tan", Unary::Tan},
        {"Tanh", Unary::Tanh},
    };
    constexpr std::pair<const char*, Binary> binaries[] = {
        {"Add", Binary::Add},
        {"And", Binary::And},
        {"BitwiseAnd", Binary::BitwiseAnd},
        {"BitwiseOr", Binary::BitwiseOr},
        {"BitwiseXor", Binary::BitwiseXor},
        {"Div", Binary::Quotient},
        {"Equal", Binary::Equal},
        {"Greater", Binary::Greater},
        {"GreaterOrEqual", Binary::GreaterEqual},
        {"Less", Binary::Less},
        {"LessOrEqual", Binary::LessEqual},
        {"Mul", Binary::Multiply},
        {"Or", Binary::Or},
        {"Sub", Binary::Subtract},
        {"Xor", Binary::NotEqual},
    };
    Kernels kernels{
        {"BitwiseNot", single([](const Call& call) { return apply(Unary::Negate, call[0] + 1); })},
        {"Clip", single(clipOp)},
        {"Einsum", single([](const Call& call) {
             return einsum(call.attributes.text("equation"), call.inputs(), call.task);
         })},
        {"Gemm", single(gemmOp)},
        {"IsInf", single(isInfOp)},
        {"MatMul", single([](const Call& call) { return matMulOrDot(call[0], call[1], call.task); })},
        {"Max", variadicOp(Binary::Maximum)},
        {"Mean", single(meanOp)},
        {"Min", variadicOp(Binary::Minimum)},
        {"Mod", single(modOp)},
        {"Pow", single(powOp)},
        {"Sum", variadicOp(Binary::Add)},
        {"Where", single([](const Call& call) { return select(call[0], call[1], call[2]); })},
    };
    for (const auto& [type, function] : unaries)
        kernels.emplace(type, unaryOp(function));
    for (const auto& [type, function] : binaries)
        kernels.emplace(type, binaryOp(function));
    kernels.merge(activationOps());
    return kernels;
}

} // namespace tensorscope::onnx
