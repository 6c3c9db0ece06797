#include "model/inference/Elementwise.h"
#include "model/inference/Ordering.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/onnx/ops/Op.h"

namespace tensorscope::onnx {
namespace {

using namespace inference;

/// The axes of a Reduce operator, and whether they stay.
struct Reducer {
    explicit Reducer(const Call& call)
        : keepsAxes(call.attributes.flag("keepdims", true))
    {
        if (const std::optional<Array> given =
                call.setting(1, "axes", call.op.type == u"ReduceSum" ? 13 : 18))
            axes = given->integers();
        if (!call.attributes.flag("noop_with_empty_axes") && axes.empty())
            axes = axesInOrder(call[0].rank());
    }

    Array operator()(Reduction reduction, const Array& x) const
    {
        return reduce(reduction, x, axes, keepsAxes);
    }

    Integers axes;
    bool keepsAxes;
};

Kernel plainReduction(Reduction reduction)
{
    return single([=](const Call& call) { return Reducer(call)(reduction, call[0]); });
}

/// `after(sum(before(x)))`
Kernel sumBetween(std::optional<Unary> before, std::optional<Unary> after)
{
    return single([=](const Call& call) {
        const DType dtype = call[0].dtype();
        const DType wideInteger = after ? DType::Float64 : dtype;
        const Array x = cast(call[0], isInteger(dtype) ? wideInteger : fullPrecision(dtype));
        const Array sum = Reducer(call)(Reduction::Sum, before ? apply(*before, x) : x);
        return cast(after ? apply(*after, sum) : sum, dtype);
    });
}

Array logSumExpOp(const Call& call)
{
    const Reducer reducer(call);
    return cast(logSumExp(cast(call[0], DType::Float64), reducer.axes, reducer.keepsAxes), call[0].dtype());
}

Kernel argExtreme(Reduction extreme)
{
    return single([=](const Call& call) {
        const std::int64_t axis = call.attributes.integer("axis", 0);
        const bool keepsAxis = call.attributes.flag("keepdims", true);
        if (!call.attributes.flag("select_last_index"))
            return indexOfExtreme(extreme, call[0], axis, keepsAxis);
        return Array::scalar(call[0].sizeOf(axis) - 1, DType::Int64)
             - indexOfExtreme(extreme, reversed(call[0], axis), axis, keepsAxis);
    });
}

Array cumSumOp(const Call& call)
{
    const bool isExclusive = call.attributes.flag("exclusive");
    const bool isReversed = call.attributes.flag("reverse");
    const int axis = call[0].axis(call[1].integer());
    Array terms = isReversed ? reversed(call[0], axis) : call[0];
    if (isExclusive) {
        std::vector<Margin> margins(terms.rank());
        margins[axis].before = 1;
        terms = slice(pad(terms, margins), axis, 0, terms.sizeOf(axis));
    }
    const Array sums = cumulativeSum(terms, axis);
    return isReversed ? reversed(sums, axis) : sums;
}

Array hardmaxOver(const Array& x, const Integers& axes)
{
    const std::int64_t axis = axes.front();
    const Array places = alongAxes(countingUpTo(x.sizeOf(axis)), x, axes);
    return cast(apply(Binary::Equal, places, indexOfExtreme(Reduction::Max, x, axis, true)), x.dtype());
}

/// Before opset 13, these take all axes from `axis` on as one.
Kernel alongOneAxis(Array (*function)(const Array&, const Integers&))
{
    return single([=](const Call& call) {
        const Array& x = call[0];
        const int axis = x.axis(call.attributes.integer("axis", call.op.opset < 13 ? 1 : -1));
        if (x.isOutline())
            return x;
        if (call.op.opset >= 13)
            return function(x, {axis});
        const AxisSplit rows(x.shape(), axis);
        return function(x.withShape({rows.outer, rows.size * rows.inner}), {-1}).withShape(x.shape());
    });
}

} // namespace

Kernels reductionOps()
{
    return {
        {"ArgMax", argExtreme(Reduction::Max)},
        {"ArgMin", argExtreme(Reduction::Min)},
        {"CumSum", single(cumSumOp)},
        {"Hardmax", alongOneAxis(hardmaxOver)},
        {"LogSoftmax", alongOneAxis(logSoftmax)},
        {"ReduceL1", sumBetween(Unary::Abs, {})},
        {"ReduceL2", sumBetween(Unary::Square, Unary::Sqrt)},
        {"ReduceLogSum", sumBetween({}, Unary::Log)},
        {"ReduceLogSumExp", single(logSumExpOp)},
        {"ReduceMax", plainReduction(Reduction::Max)},
        {"ReduceMean", plainReduction(Reduction::Mean)},
        {"ReduceMin", plainReduction(Reduction::Min)},
        {"ReduceProd", plainReduction(Reduction::Product)},
        {"ReduceSum", plainReduction(Reduction::Sum)},
        {"ReduceSumSquare", sumBetween(Unary::Square, {})},
        {"Softmax", alongOneAxis(softmax)},
    };
}

} // namespace tensorscope::onnx
