#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Rules.h"

#include <numeric>

// Functions that stand in a model as layers. One table serves `tf.*`, `keras.ops.*` and raw TensorFlow ops,
// so each argument is looked for at its position, and under each name that it has.
namespace tensorscope::keras {
namespace {

using namespace inference;

Array operand(const Invocation& call)
{
    return call.array(call.argument(0, {"x", "x1", "tensor", "input", "input_tensor", "value", "a"}));
}

Array secondOperand(const Invocation& call)
{
    return call.array(call.argument(1, {"y", "x2", "b", "bias"}));
}

std::int64_t axisArgument(const Invocation& call, qsizetype position, std::int64_t otherwise)
{
    const Integers axes = call.integers(call.argument(position, {"axis"}));
    return axes.empty() ? otherwise : axes.front();
}

Integers axesOrAll(const Invocation& call, const QVariant& argument, const Array& x)
{
    if (argument.isValid())
        return call.integers(argument);
    Integers axes(x.rank());
    std::iota(axes.begin(), axes.end(), 0);
    return axes;
}

Rule reductionRule(Reduction reduction)
{
    return {[reduction](Invocation& call) {
        const Array x = operand(call);
        const bool keepsAxes = call.argument(2, {"keepdims", "keep_dims"}).toBool();
        return Arrays{reduce(reduction, x, axesOrAll(call, call.argument(1, {"axis"}), x), keepsAxes)};
    }};
}

Arrays splitOperation(Invocation& call)
{
    // The raw op takes the axis first.
    if (call.options().has("num_split") && call.positional().size() == 2)
        return splitEvenly(call.array(call.argument(1)), axisArgument(call, 0, 0),
                           call.options().integer("num_split"));

    const Array x = operand(call);
    const std::int64_t axis = axisArgument(call, 2, 0);
    const QVariant parts = call.argument(1, {"num_or_size_splits", "indices_or_sections"});
    Integers sizes = call.integers(parts);
    if (isWholeNumber(parts))
        return splitEvenly(x, axis, sizes.front());
    if (call.options().has("indices_or_sections")) {
        std::adjacent_difference(sizes.begin(), sizes.end(), sizes.begin());
        sizes.push_back(-1);
    }
    return split(x, axis, sizes);
}

Arrays rawConcatenation(Invocation& call)
{
    const qsizetype last = std::max<qsizetype>(call.positional().size() - 1, 0);
    return {concatenate(call.arrays(call.positional().first(last)), axisArgument(call, last, 0))};
}

Subscript subscriptFrom(const Invocation& call, const QVariant& item)
{
    if (!item.isValid())
        return {.kind = Subscript::Kind::NewAxis};
    const Options range(item.toMap());
    if (range.text("class_name") == "__ellipsis__")
        return {.kind = Subscript::Kind::Ellipsis};
    if (isWholeNumber(item))
        return {.kind = Subscript::Kind::Single, .start = call.integers(item).front()};
    if (!range.values().contains("start"))
        throw unsupportedUse(Text::tr("indexing by a tensor or a list"));

    const auto bound = [&](const char* name) -> std::optional<std::int64_t> {
        if (slotIn(range.value(name)))
            return call.array(range.value(name)).integer();
        return range.has(name) ? std::optional(range.integer(name)) : std::nullopt;
    };
    return {.start = bound("start"), .stop = bound("stop"), .step = bound("step").value_or(1)};
}

Arrays indexing(Invocation& call)
{
    const QVariant index = call.argument(1, {"slice_spec", "key"});
    std::vector<Subscript> subscripts;
    for (const QVariant& item : isList(index) ? index.toList() : QVariantList{index})
        subscripts.push_back(subscriptFrom(call, item));
    return {subscript(operand(call), subscripts)};
}

Arrays transposition(Invocation& call)
{
    const Array x = operand(call);
    const QVariant order = call.argument(1, {"perm", "axes"});
    Integers axes = axesOrAll(call, order, x);
    if (!order.isValid())
        std::ranges::reverse(axes);
    return {transpose(x, axes)};
}

Arrays matrixProduct(Invocation& call)
{
    const auto side = [&](const Array& x, const QString& letter) {
        const bool isTransposed =
            call.options().flag("transpose_" + letter) || call.options().flag("adjoint_" + letter);
        return isTransposed ? moveAxis(x, -1, -2) : x;
    };
    return {matMul(side(operand(call), "a"), side(secondOperand(call), "b"), call.task())};
}

Arrays padding(Invocation& call)
{
    static const QHash<QString, PadMode> modes{
        {"constant", PadMode::Constant}, {"reflect", PadMode::Reflect}, {"symmetric", PadMode::Symmetric}};
    const QString mode = call.options().text("mode", "constant").toLower();
    if (!modes.contains(mode))
        throw unsupportedUse(Text::tr("the padding \"%1\"").arg(mode));
    const Integers sizes = call.integers(call.argument(1, {"paddings", "pad_width"}));
    std::vector<Margin> margins;
    for (std::size_t index = 0; index + 1 < sizes.size(); index += 2)
        margins.push_back({sizes[index], sizes[index + 1]});
    return {pad(operand(call), margins, modes.value(mode), call.options().number("constant_values", 0))};
}

Arrays clipping(Invocation& call)
{
    const Array raised =
        apply(Binary::Maximum, operand(call), call.array(call.argument(1, {"clip_value_min", "x_min"})));
    return {apply(Binary::Minimum, raised, call.array(call.argument(2, {"clip_value_max", "x_max"})))};
}

Arrays casting(Invocation& call)
{
    const QString name = call.argument(1, {"DstT", "dtype"}).toString().toLower().remove("dt_");
    return {cast(operand(call), dtypeNamed(name).value_or(DType::Float32))};
}

/// Each entry has the names of one function, with spaces between them.
template <class Function, class MakeRule>
void addRules(Rules& rules, std::initializer_list<std::pair<const char*, Function>> entries,
              MakeRule makeRule)
{
    for (const auto& [names, function] : entries) {
        for (const QString& name : QString(names).split(' '))
            rules.insert(name, makeRule(function));
    }
}

void addElementwiseRules(Rules& rules)
{
    addRules<Unary>(rules,
                    {{"abs absolute", Unary::Abs},
                     {"ceil", Unary::Ceil},
                     {"cos", Unary::Cos},
                     {"erf", Unary::Erf},
                     {"exp", Unary::Exp},
                     {"floor", Unary::Floor},
                     {"log", Unary::Log},
                     {"log1p", Unary::Log1p},
                     {"logicalnot", Unary::Not},
                     {"negative neg", Unary::Negate},
                     {"reciprocal", Unary::Reciprocal},
                     {"relu", Unary::Relu},
                     {"relu6", Unary::Relu6},
                     {"rsqrt", Unary::Rsqrt},
                     {"selu", Unary::Selu},
                     {"sigmoid", Unary::Sigmoid},
                     {"sign", Unary::Sign},
                     {"silu swish", Unary::Silu},
                     {"sin", Unary::Sin},
                     {"softplus", Unary::Softplus},
                     {"softsign", Unary::Softsign},
                     {"sqrt", Unary::Sqrt},
                     {"square", Unary::Square},
                     {"tan", Unary::Tan},
                     {"tanh", Unary::Tanh}},
                    [](Unary function) {
                        return Rule{
                            [function](Invocation& call) { return Arrays{apply(function, operand(call))}; }};
                    });
    addRules<Binary>(rules,
                     {{"add addv2 biasadd", Binary::Add},
                      {"subtract sub", Binary::Subtract},
                      {"multiply mul", Binary::Multiply},
                      {"divide truediv truedivide realdiv", Binary::Divide},
                      {"floordiv floordivide", Binary::FloorDivide},
                      {"floormod mod", Binary::FloorModulo},
                      {"pow power", Binary::Power},
                      {"maximum", Binary::Maximum},
                      {"minimum", Binary::Minimum},
                      {"squareddifference", Binary::SquaredDifference},
                      {"equal eq", Binary::Equal},
                      {"notequal ne", Binary::NotEqual},
                      {"less", Binary::Less},
                      {"lessequal", Binary::LessEqual},
                      {"greater", Binary::Greater},
                      {"greaterequal", Binary::GreaterEqual},
                      {"logicaland", Binary::And},
                      {"logicalor", Binary::Or}},
                     [](Binary function) {
                         return Rule{[function](Invocation& call) {
                             return Arrays{apply(function, operand(call), secondOperand(call))};
                         }};
                     });
    addRules<Reduction>(rules,
                        {{"reducesum sum", Reduction::Sum},
                         {"reducemean mean", Reduction::Mean},
                         {"reduceprod prod", Reduction::Product},
                         {"reducemax max amax", Reduction::Max},
                         {"reducemin min amin", Reduction::Min},
                         {"reduceall all", Reduction::All},
                         {"reduceany any", Reduction::Any}},
                        reductionRule);
}

Arrays identity(Invocation& call)
{
    return {operand(call)};
}

Arrays concatenation(Invocation& call)
{
    return {concatenate(call.arrays(call.argument(0, {"values"})), axisArgument(call, 1, 0))};
}

Arrays stacking(Invocation& call)
{
    return {stack(call.arrays(call.argument(0, {"values"})), axisArgument(call, 1, 0))};
}

Arrays reshaping(Invocation& call)
{
    return {reshape(operand(call), call.integers(call.argument(1, {"shape", "newshape"})))};
}

Arrays squeezing(Invocation& call)
{
    return {squeeze(operand(call), call.integers(call.argument(1, {"axis", "squeeze_dims"})))};
}

template <int value>
Arrays filledLike(Invocation& call)
{
    const Array x = operand(call);
    return {x.isOutline() ? x : broadcastTo(Array::scalar(value, x.dtype()), x.shape())};
}

Arrays broadcasting(Invocation& call)
{
    return {broadcastTo(operand(call), call.integers(call.argument(1, {"shape"})))};
}

Arrays tiling(Invocation& call)
{
    return {tile(operand(call), call.integers(call.argument(1, {"multiples", "repeats"})))};
}

Arrays gelu(Invocation& call)
{
    return {apply(call.options().flag("approximate") ? Unary::GeluTanh : Unary::Gelu, operand(call))};
}

Arrays leaking(Invocation& call)
{
    const float slope = call.options().number("negative_slope", call.options().number("alpha", 0.2F));
    return {leakyRelu(operand(call), Array::scalar(slope))};
}

} // namespace

Rules operationRules()
{
    Rules rules;
    addElementwiseRules(rules);
    addRules<Arrays (*)(Invocation&)>(
        rules,
        {
            {"broadcastto", broadcasting},
            {"cast", casting},
            {"clip clipbyvalue", clipping},
            {"concat concatenate", concatenation},
            {"concatv2", rawConcatenation},
            {"expanddims",
             [](Invocation& call) { return Arrays{expandDims(operand(call), axisArgument(call, 1, 0))}; }},
            {"gelu", gelu},
            {"getitem", indexing},
            {"identity stopgradient converttotensor", identity},
            {"leakyrelu", leaking},
            {"matmul", matrixProduct},
            {"oneslike", filledLike<1>},
            {"tile", tiling},
            {"zeroslike", filledLike<0>},
            {"pad mirrorpad", padding},
            {"reshape", reshaping},
            {"shape", [](Invocation& call) { return Arrays{shapeAsArray(operand(call))}; }},
            {"softmax",
             [](Invocation& call) { return Arrays{softmax(operand(call), {axisArgument(call, 1, -1)})}; }},
            {"split splitv", splitOperation},
            {"squeeze", squeezing},
            {"stack", stacking},
            {"transpose", transposition},
            {"unstack", [](Invocation& call) { return unstack(operand(call), axisArgument(call, 2, 0)); }},
        },
        [](auto function) { return Rule{function}; });
    return rules;
}

} // namespace tensorscope::keras
