#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/tensorflow/graph/Nodes.h"
#include "readers/formats/tensorflow/graph/Operations.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"
#include "readers/formats/tensorflow/wire/TensorMessage.h"

#include <random>

namespace tensorscope::tf {
namespace {

using namespace inference;
using pb::NodeDef;

constexpr std::pair<std::string_view, Unary> unaryOps[] = {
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

constexpr std::pair<std::string_view, Binary> binaryOps[] = {
    {"Add", Binary::Add},
    {"AddV2", Binary::Add},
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
    {"RealDiv", Binary::Divide},
    {"SquaredDifference", Binary::SquaredDifference},
    {"Sub", Binary::Subtract},
};

constexpr std::pair<std::string_view, Reduction> reducingOps[] = {
    {"All", Reduction::All}, {"Any", Reduction::Any},      {"Max", Reduction::Max}, {"Mean", Reduction::Mean},
    {"Min", Reduction::Min}, {"Prod", Reduction::Product}, {"Sum", Reduction::Sum},
};

Array castOp(const NodeDef& node, const Operands& in)
{
    return cast(in[0], requireDtype(attribute(node, "DstT").type()));
}

/// Integers are divided toward zero.
Array divideOp(const NodeDef&, const Operands& in)
{
    return cast(in[0] / in[1], in[0].dtype());
}

Array clipOp(const NodeDef&, const Operands& in)
{
    return apply(Binary::Maximum, apply(Binary::Minimum, in[0], in[2]), in[1]);
}

Array leakyReluOp(const NodeDef& node, const Operands& in)
{
    return leakyRelu(in[0], Array::scalar(numberOr(node, "alpha", 0.2F)));
}

/// The first Select takes a vector as a choice between whole rows.
Array selectOp(const NodeDef& node, const Operands& in)
{
    const bool choosesRows = node.op() == "Select" && in[0].rank() == 1 && in[1].rank() > 1;
    return select(choosesRows ? alongAxes(in[0], in[1], {0}) : in[0], in[1], in[2]);
}

Array matMulOp(const NodeDef& node, const Operands& in)
{
    const auto operand = [&](std::size_t index, const char* flag, const char* batchFlag) {
        const bool isTransposed = attribute(node, flag).b() || attribute(node, batchFlag).b();
        return isTransposed ? moveAxis(in[index], -1, -2) : in[index];
    };
    return matMul(operand(0, "transpose_a", "adj_x"), operand(1, "transpose_b", "adj_y"), in.task);
}

Array argExtremeOp(const NodeDef& node, const Operands& in)
{
    const Array indexes =
        argMax(node.op() == "ArgMin" ? apply(Unary::Negate, in[0]) : in[0], in[1].integer());
    return indexes.withDType(dtypeOfCode(attribute(node, "output_type").type()).value_or(DType::Int64));
}

/// A stream of our own, the same on every run. Dropout that keeps everything does not depend on it.
Array randomOp(const NodeDef& node, const Operands& in)
{
    const Shape shape = in[0].integers();
    std::vector<float> values = valuesFor(shape);
    std::seed_seq seed(node.name().begin(), node.name().end());
    std::mt19937 random(seed);
    std::normal_distribution<float> normal;
    // Like TensorFlow's, a uniform number has 23 bits, so that adding 1 to it never rounds up to 2.
    for (float& value : values)
        value = node.op() == "RandomUniform" ? float(random() >> 9) * 0x1p-23F : normal(random);
    return {shape, std::move(values)};
}

/// Only the loss, and not the gradient that is the op's second output.
Array crossEntropyOp(const NodeDef&, const Operands& in)
{
    return apply(Unary::Negate, reduce(Reduction::Sum, in[1] * logSoftmax(in[0]), {-1}));
}

Array halfSquaredNormOp(const NodeDef&, const Operands& in)
{
    return reduce(Reduction::Sum, reshape(apply(Unary::Square, in[0]), {-1}), {0}) * Array::scalar(0.5F);
}

} // namespace

Kernels arithmeticKernels()
{
    Kernels kernels{
        {"AddN", single([](const NodeDef&, const Operands& in) { return fold(Binary::Add, in.arrays); })},
        {"ArgMax", single(argExtremeOp)},
        {"ArgMin", single(argExtremeOp)},
        {"BatchMatMul", single(matMulOp)},
        {"BatchMatMulV2", single(matMulOp)},
        {"BatchMatMulV3", single(matMulOp)},
        {"Cast", single(castOp)},
        {"ClipByValue", single(clipOp)},
        {"Div", single(divideOp)},
        {"L2Loss", single(halfSquaredNormOp)},
        {"LeakyRelu", single(leakyReluOp)},
        {"LogSoftmax", single([](const NodeDef&, const Operands& in) { return logSoftmax(in[0]); })},
        {"MatMul", single(matMulOp)},
        {"RandomStandardNormal", single(randomOp)},
        {"RandomUniform", single(randomOp)},
        {"Select", single(selectOp)},
        {"SelectV2", single(selectOp)},
        {"Softmax", single([](const NodeDef&, const Operands& in) { return softmax(in[0]); })},
        {"SoftmaxCrossEntropyWithLogits", single(crossEntropyOp)},
    };
    for (const auto& op : unaryOps)
        kernels[op.first] =
            single([op](const NodeDef&, const Operands& in) { return apply(op.second, in[0]); });
    for (const auto& op : binaryOps)
        kernels[op.first] =
            single([op](const NodeDef&, const Operands& in) { return apply(op.second, in[0], in[1]); });
    for (const auto& op : reducingOps) {
        kernels[op.first] = single([op](const NodeDef& node, const Operands& in) {
            return reduce(op.second, in[0], in[1].integers(), attribute(node, "keep_dims").b());
        });
    }
    return kernels;
}

} // namespace tensorscope::tf
