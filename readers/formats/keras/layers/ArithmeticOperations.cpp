#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Operations.h"

namespace tensorscope::keras {
namespace {

using namespace inference;

constexpr std::pair<const char*, Unary> unaryFunctions[] = {
    {"Abs Absolute abs", Unary::Abs},
    {"Ceil ceil", Unary::Ceil},
    {"Cos cos", Unary::Cos},
    {"Erf erf", Unary::Erf},
    {"Exp exp", Unary::Exp},
    {"Floor floor", Unary::Floor},
    {"Log log", Unary::Log},
    {"Log1p log1p", Unary::Log1p},
    {"LogicalNot logical_not", Unary::Not},
    {"Negative negative", Unary::Negate},
    {"Reciprocal reciprocal", Unary::Reciprocal},
    {"Relu nn.relu", Unary::Relu},
    {"Relu6 nn.relu6", Unary::Relu6},
    {"Rsqrt rsqrt", Unary::Rsqrt},
    {"Selu nn.selu", Unary::Selu},
    {"Sigmoid sigmoid nn.sigmoid", Unary::Sigmoid},
    {"Sign sign", Unary::Sign},
    {"Sin sin", Unary::Sin},
    {"Softplus softplus nn.softplus", Unary::Softplus},
    {"Softsign softsign nn.softsign", Unary::Softsign},
    {"Sqrt sqrt", Unary::Sqrt},
    {"Square square", Unary::Square},
    {"Tan tan", Unary::Tan},
    {"Tanh tanh nn.tanh", Unary::Tanh},
};

constexpr std::pair<const char*, Binary> binaryFunctions[] = {
    {"Add add __operators__.add", Binary::Add},
    {"Subtract subtract", Binary::Subtract},
    {"Multiply multiply", Binary::Multiply},
    {"Divide TrueDivide divide truediv", Binary::Divide},
    {"realdiv", Binary::Quotient},
    {"FloorDivide floordiv floor_div", Binary::FloorDivide},
    {"Mod floormod mod", Binary::FloorModulo},
    {"Power pow", Binary::Power},
    {"Maximum maximum", Binary::Maximum},
    {"Minimum minimum", Binary::Minimum},
    {"squared_difference", Binary::SquaredDifference},
    {"Equal equal __operators__.eq", Binary::Equal},
    {"NotEqual not_equal __operators__.ne", Binary::NotEqual},
    {"Less less", Binary::Less},
    {"LessEqual less_equal", Binary::LessEqual},
    {"Greater greater", Binary::Greater},
    {"GreaterEqual greater_equal", Binary::GreaterEqual},
    {"LogicalAnd logical_and", Binary::And},
    {"LogicalOr logical_or", Binary::Or},
};

constexpr std::pair<const char*, Reduction> reducingFunctions[] = {
    {"Sum reduce_sum", Reduction::Sum},       {"Mean reduce_mean", Reduction::Mean},
    {"Prod reduce_prod", Reduction::Product}, {"Max Amax reduce_max", Reduction::Max},
    {"Min Amin reduce_min", Reduction::Min},  {"All reduce_all", Reduction::All},
    {"Any reduce_any", Reduction::Any},
};

Array unaryResult(const Invocation& call, Unary function)
{
    Array x = call.array("x");
    if (function == Unary::Ceil || function == Unary::Floor)
        x = isOfTensorFlow(call) ? x : cast(x, floatType(x.dtype()));
    else if (function == Unary::Square && x.dtype() == DType::Bool)
        x = cast(x, DType::Int32);
    return apply(function, x);
}

/// What TensorFlow's true division works in.
DType floatThatHolds(DType dtype)
{
    return isInteger(dtype) && elementSize(dtype) >= 4 ? DType::Float64 : floatType(dtype);
}

Array binaryResult(const Invocation& call, Binary function)
{
    const Arrays plain{call.array("x"), call.array("y")};
    // For these, Keras 3 makes a float32 or an int32 of a number before it looks at the other operand.
    if (!isOfTensorFlow(call) && (function == Binary::FloorModulo || function >= Binary::Equal))
        return fold(function, plain);
    const auto toFloat = isOfTensorFlow(call) ? floatThatHolds : floatType;
    return fold(function, operandsAlike(call, {call.options().value("x"), call.options().value("y")},
                                        function == Binary::Divide ? toFloat : nullptr));
}

/// Keras 3 follows NumPy, where TensorFlow keeps the dtype.
DType keras3TypeOf(Reduction reduction, DType dtype)
{
    if (reduction == Reduction::Mean)
        return floatType(dtype);
    const bool grows = reduction == Reduction::Sum || reduction == Reduction::Product;
    if (!grows || !isInteger(dtype) || elementSize(dtype) >= 4)
        return dtype;
    return dtype == DType::UInt8 || dtype == DType::UInt16 ? DType::UInt32 : DType::Int32;
}

Array reducedResult(const Invocation& call, Reduction reduction)
{
    const Arguments& options = call.options();
    Array x = call.array("x");
    const std::optional<DType> asked =
        reduction == Reduction::Product ? options.dtype("dtype") : std::nullopt;
    if (!isOfTensorFlow(call))
        x = cast(x, asked.value_or(keras3TypeOf(reduction, x.dtype())));
    Array result = reduce(reduction, x, axesOrAll(call, x), options.flag("keepdims"));
    if ((reduction != Reduction::Max && reduction != Reduction::Min) || !options.has("initial"))
        return result;
    return apply(reduction == Reduction::Max ? Binary::Maximum : Binary::Minimum, result,
                 arrayOf(options.value("initial"), x.dtype()));
}

Arrays matrixProduct(Invocation& call)
{
    const Arguments& options = call.options();
    options.ignore("a_is_sparse b_is_sparse grad_a grad_b");
    Arrays sides = operandsAlike(call, {options.value("a"), options.value("b")});
    const bool sumsBytes = !isOfTensorFlow(call) && sides[0].dtype() == DType::Int8;
    const DType dtype = options.dtype("output_type").value_or(sumsBytes ? DType::Int32 : sides[0].dtype());
    for (const int side : {0, 1}) {
        const QChar letter = side == 0 ? 'a' : 'b';
        const bool isTransposed = options.flag(QString("transpose_") + letter);
        const bool isAdjoint = options.flag(QString("adjoint_") + letter);
        sides[side] = cast(isTransposed || isAdjoint ? moveAxis(sides[side], -1, -2) : sides[side], dtype);
    }
    return {matMulOrDot(sides[0], sides[1], call.task())};
}

Arrays biasAddition(Invocation& call)
{
    const Arrays both = operandsAlike(call, {call.options().value("x"), call.options().value("bias")});
    const bool isChannelsFirst = call.options().text("data_format").startsWith("NC");
    return {both[0] + alongAxes(both[1], both[0], {isChannelsFirst ? 1 : -1})};
}

Arrays clipping(Invocation& call)
{
    const Arguments& options = call.options();
    const Arrays all =
        operandsAlike(call, {options.value("x"), options.value("x_min"), options.value("x_max")});
    return {clip(all[0], all[1], all[2])};
}

Arrays gelu(Invocation& call)
{
    const bool isApproximate = call.options().flag("approximate", !isOfTensorFlow(call));
    return {apply(isApproximate ? Unary::GeluTanh : Unary::Gelu, call.array("x"))};
}

Arrays silu(Invocation& call)
{
    if (!call.options().has("beta"))
        return {apply(Unary::Silu, call.array("x"))};
    const Arrays both = operandsAlike(call, {call.options().value("x"), call.options().value("beta")});
    return {both[0] * apply(Unary::Sigmoid, both[0] * both[1])};
}

Arrays leaking(Invocation& call)
{
    const Array x = call.array("x");
    return {leakyRelu(x, scalarFor(x, call.options().number("alpha", 0.2)))};
}

/// To Keras 3, None means all axes at once.
Arrays softmaxOperation(Invocation& call)
{
    const Array x = call.array("x");
    const bool isLast =
        !call.options().has("axis") && (isOfTensorFlow(call) || !call.options().values().contains("axis"));
    return {softmax(x, isLast ? Integers{-1} : axesOrAll(call, x))};
}

} // namespace

OperationEntries arithmeticOperations()
{
    OperationEntries entries{
        {"Clip clip_by_value", "x x_min|clip_value_min x_max|clip_value_max", clipping},
        {"Gelu nn.gelu", "x", gelu},
        {"LeakyRelu nn.leaky_relu", "x alpha|negative_slope", leaking},
        {"Matmul linalg.matmul", "a|x1 b|x2", matrixProduct},
        {"ReLU", "x", [](Invocation& call) { return Arrays{rectified(call.options(), call.array("x"))}; }},
        {"Silu nn.silu nn.swish", "x", silu},
        {"Softmax nn.softmax softmax", "x axis|dim", softmaxOperation},
        {"nn.bias_add", "x", biasAddition},
    };
    for (const auto& entry : unaryFunctions)
        entries.push_back({entry.first, "x",
                           [entry](Invocation& call) { return Arrays{unaryResult(call, entry.second)}; }});
    for (const auto& entry : binaryFunctions) {
        entries.push_back({entry.first, "x|x1 y|x2|other",
                           [entry](Invocation& call) { return Arrays{binaryResult(call, entry.second)}; }});
    }
    for (const auto& entry : reducingFunctions) {
        entries.push_back({entry.first, "x axis|reduction_indices keepdims|keep_dims",
                           [entry](Invocation& call) { return Arrays{reducedResult(call, entry.second)}; }});
    }
    return entries;
}

} // namespace tensorscope::keras
