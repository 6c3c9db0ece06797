#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/tensorflow/ops/Operations.h"

#include <cmath>
#include <random>

namespace tensorscope::tf {
namespace {

using namespace inference;

constexpr std::pair<const char*, Unary> unaryOps[] = {
    {"Abs", Unary::Abs},           {"Atan", Unary::Atan},         {"Ceil", Unary::Ceil},
    {"Cos", Unary::Cos},           {"Elu", Unary::Elu},           {"Erf", Unary::Erf},
    {"Erfc", Unary::Erfc},         {"Exp", Unary::Exp},           {"Expm1", Unary::Expm1},
    {"Floor", Unary::Floor},       {"Inv", Unary::Reciprocal},    {"IsFinite", Unary::IsFinite},
    {"IsNan", Unary::IsNan},       {"Log", Unary::Log},           {"Log1p", Unary::Log1p},
    {"LogicalNot", Unary::Not},    {"Neg", Unary::Negate},        {"Reciprocal", Unary::Reciprocal},
    {"Relu", Unary::Relu},         {"Relu6", Unary::Relu6},       {"Rint", Unary::Round},
    {"Round", Unary::Round},       {"Rsqrt", Unary::Rsqrt},       {"Selu", Unary::Selu},
    {"Sigmoid", Unary::Sigmoid},   {"Sign", Unary::Sign},         {"Sin", Unary::Sin},
    {"Softplus", Unary::Softplus}, {"Softsign", Unary::Softsign}, {"Sqrt", Unary::Sqrt},
    {"Square", Unary::Square},     {"Tan", Unary::Tan},           {"Tanh", Unary::Tanh},
};

constexpr std::pair<const char*, Binary> binaryOps[] = {
    {"Add", Binary::Add},
    {"AddV2", Binary::Add},
    {"Div", Binary::Quotient},
    {"DivNoNan", Binary::DivideOrZero},
    {"Equal", Binary::Equal},
    {"FloorDiv", Binary::FloorDivide},
    {"FloorMod", Binary::FloorModulo},
    {"Greater", Binary::Greater},
    {"GreaterEqual", Binary::GreaterEqual},
    {"Less", Binary::Less},
    {"LessEqual", Binary::LessEqual},
    {"LogicalAnd", Binary::And},
    {"LogicalOr", Binary::Or},
    {"Maximum", Binary::Maximum},
    {"Minimum", Binary::Minimum},
    {"Mul", Binary::Multiply},
    {"NotEqual", Binary::NotEqual},
    {"Pow", Binary::Power},
    {"RealDiv", Binary::Quotient},
    {"SquaredDifference", Binary::SquaredDifference},
    {"Sub", Binary::Subtract},
};

constexpr std::pair<const char*, Reduction> reducingOps[] = {
    {"All", Reduction::All}, {"Any", Reduction::Any},      {"Max", Reduction::Max}, {"Mean", Reduction::Mean},
    {"Min", Reduction::Min}, {"Prod", Reduction::Product}, {"Sum", Reduction::Sum},
};

Array castOp(const Op& op, const Operands& in)
{
    op.attributes.ignoreIf("Truncate", false);
    return cast(in[0], op.attributes.dtype("DstT").value_or(DType::Float32));
}

Array leakyReluOp(const Op& op, const Operands& in)
{
    return leakyRelu(in[0], scalarFor(in[0], op.attributes.number("alpha", 0.2F)));
}

/// The first Select takes a vector as a choice between whole rows.
Array selectOp(const Op& op, const Operands& in)
{
    const bool choosesRows = op.type == "Select" && in[0].rank() == 1 && in[1].rank() > 1;
    return select(choosesRows ? alongAxes(in[0], in[1], {0}) : in[0], in[1], in[2]);
}

Array matMulOp(const Op& op, const Operands& in)
{
    op.attributes.ignore("grad_a grad_b grad_x grad_y");
    const auto operand = [&](std::size_t index, const char* flag, const char* batchFlag) {
        const bool isTransposed = op.attributes.flag(flag) || op.attributes.flag(batchFlag);
        const Array x = cast(in[index], op.attributes.dtype("Tout").value_or(in[index].dtype()));
        return isTransposed ? moveAxis(x, -1, -2) : x;
    };
    return matMul(operand(0, "transpose_a", "adj_x"), operand(1, "transpose_b", "adj_y"), in.task);
}

Array argExtremeOp(const Op& op, const Operands& in)
{
    const Reduction extreme = op.type == "ArgMin" ? Reduction::Min : Reduction::Max;
    return cast(indexOfExtreme(extreme, in[0], in[1].integer()),
                op.attributes.dtype("output_type").value_or(DType::Int64));
}

/// A stream of our own, the same on every run. Dropout that keeps everything does not depend on it.
Array randomOp(const Op& op, const Operands& in)
{
    const DType dtype = op.attributes.dtype("dtype").value_or(DType::Float32);
    const Shape shape = in[0].integers();
    std::vector<float> values = valuesFor<float>(shape);
    const QByteArray name = op.name.toUtf8();
    std::seed_seq seed(name.begin(), name.end());
    std::mt19937 random(seed);
    std::normal_distribution<float> normal;
    // Like TensorFlow's, a uniform number has the bits of a fraction, so adding 1 to it never rounds up to 2.
    const int bits = dtype == DType::BFloat16 ? 7 : dtype == DType::Float16 ? 10 : 23;
    const bool isUniform = op.type == "RandomUniform";
    for (float& value : values)
        value = isUniform ? std::ldexp(float(random() >> (32 - bits)), -bits) : normal(random);
    return cast(Array(shape, std::move(values)), dtype);
}

/// Only the loss, and not the gradient that is the op's second output.
Array crossEntropyOp(const Op&, const Operands& in)
{
    return apply(Unary::Negate, reduce(Reduction::Sum, in[1] * logSoftmax(in[0]), {-1}));
}

Array halfSquaredNormOp(const Op&, const Operands& in)
{
    return reduce(Reduction::Sum, reshape(apply(Unary::Square, in[0]), {-1}), {0}) * 0.5;
}

} // namespace

Kernels arithmeticKernels()
{
    Kernels kernels{
        {"AddN", single([](const Op&, const Operands& in) { return fold(Binary::Add, in.arrays); })},
        {"ArgMax", single(argExtremeOp)},
        {"ArgMin", single(argExtremeOp)},
        {"BatchMatMul", single(matMulOp)},
        {"BatchMatMulV2", single(matMulOp)},
        {"BatchMatMulV3", single(matMulOp)},
        {"Cast", single(castOp)},
        {"ClipByValue", single([](const Op&, const Operands& in) { return clip(in[0], in[1], in[2]); })},
        {"L2Loss", single(halfSquaredNormOp)},
        {"LeakyRelu", single(leakyReluOp)},
        {"LogSoftmax", single([](const Op&, const Operands& in) { return logSoftmax(in[0]); })},
        {"MatMul", single(matMulOp)},
        {"RandomStandardNormal", single(randomOp, "seed seed2")},
        {"RandomUniform", single(randomOp, "seed seed2")},
        {"Select", single(selectOp)},
        {"SelectV2", single(selectOp)},
        {"Softmax", single([](const Op&, const Operands& in) { return softmax(in[0]); })},
        {"SoftmaxCrossEntropyWithLogits", single(crossEntropyOp)},
    };
    for (const auto& entry : unaryOps)
        kernels[entry.first] =
            single([entry](const Op&, const Operands& in) { return apply(entry.second, in[0]); });
    for (const auto& entry : binaryOps) {
        kernels[entry.first] =
            single([entry](const Op&, const Operands& in) { return apply(entry.second, in[0], in[1]); },
                   "incompatible_shape_error");
    }
    for (const auto& entry : reducingOps) {
        kernels[entry.first] = single([entry](const Op& op, const Operands& in) {
            return reduce(entry.second, in[0], in[1].integers(), op.attributes.flag("keep_dims"));
        });
    }
    return kernels;
}

} // namespace tensorscope::tf
