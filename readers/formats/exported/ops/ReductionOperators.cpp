#include "model/inference/Indexing.h"
#include "model/inference/Ordering.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/exported/ops/Call.h"

#include <cmath>

namespace tensorscope::exported {
namespace {

using namespace inference;

Array reducedAsAsked(const Call& call, Reduction reduction, const Array& x)
{
    return reduce(reduction, x, call.axes(x), call.flag("keepdim"));
}

/// A sum of booleans counts them, so the cast comes first.
Kernel reducing(Reduction reduction)
{
    return single([reduction](const Call& call) {
        return reducedAsAsked(call, reduction, cast(call.self(), call.resultType()));
    });
}

/// To PyTorch, the first NaN is both the largest and the smallest.
Array placeOfExtreme(Reduction extreme, const Array& x, std::int64_t axis, bool keepsAxis)
{
    Array place = indexOfExtreme(extreme, x, axis, keepsAxis);
    if (isInteger(x.dtype()) || x.dtype() == DType::Bool || x.rank() == 0)
        return place;
    const Array isNan = cast(apply(Unary::IsNan, x), DType::Int32);
    return select(reduce(Reduction::Max, isNan, {axis}, keepsAxis),
                  indexOfExtreme(Reduction::Max, isNan, axis, keepsAxis), place);
}

/// `max` compares two tensors, or reduces all of one, or one axis with the indexes too.
Kernel extremeOp(Reduction extreme, Binary pairwise)
{
    return [=](const Call& call) {
        const Array x = call.self();
        if (call.has("other"))
            return Arrays{apply(pairwise, x, call.tensor("other"))};
        Arrays outputs{reducedAsAsked(call, extreme, x)};
        if (call.has("dim"))
            outputs.push_back(placeOfExtreme(extreme, x, call.integer("dim"), call.flag("keepdim")));
        return outputs;
    };
}

Kernel placeOfExtremeOp(Reduction extreme)
{
    return single([extreme](const Call& call) {
        const Array x = call.self();
        if (call.has("dim"))
            return placeOfExtreme(extreme, x, call.integer("dim"), call.flag("keepdim"));
        return placeOfExtreme(extreme, reshape(x, {-1}), 0, false)
            .withShape(Shape(call.flag("keepdim") ? x.rank() : 0, 1));
    });
}

Array varianceOp(const Call& call)
{
    const Array x = call.self();
    const Integers axes = call.axes(x);
    double count = 1;
    for (const std::int64_t axis : axes)
        count *= double(x.sizeOf(axis));
    const double correction = call.number("correction", call.number("unbiased", 1));
    const Array squares = apply(Binary::SquaredDifference, x, reduce(Reduction::Mean, x, axes, true));
    return reducedAsAsked(call, Reduction::Sum, squares) / std::max(count - correction, 0.);
}

Arrays varianceAndMeanOp(const Call& call)
{
    return {varianceOp(call), reducedAsAsked(call, Reduction::Mean, call.self())};
}

Kernel normOp(const char* orderArgument)
{
    return single([orderArgument](const Call& call) {
        const Array sizes = apply(Unary::Abs, cast(call.self(), call.resultType()));
        const double order = call.number(orderArgument, 2);
        if (std::isinf(order))
            return reducedAsAsked(call, order > 0 ? Reduction::Max : Reduction::Min, sizes);
        if (order == 0)
            return reducedAsAsked(call, Reduction::Sum, apply(Unary::Sign, sizes));
        const Array sum =
            reducedAsAsked(call, Reduction::Sum, apply(Binary::Power, sizes, scalarFor(sizes, order)));
        return apply(Binary::Power, sum, scalarFor(sum, 1 / order));
    });
}

Array logSumExpOp(const Call& call)
{
    const Array x = call.self();
    return logSumExp(x, call.axes(x), call.flag("keepdim"));
}

Array cumulativeSumOp(const Call& call)
{
    return cumulativeSum(cast(call.self(), call.resultType()), call.integer("dim"));
}

Array differenceOp(const Call& call)
{
    const std::int64_t axis = call.integer("dim", -1);
    Arrays parts;
    for (const char* name : {"prepend", "self", "append"}) {
        if (call.has(name))
            parts.push_back(call.tensor(name));
    }
    Array x = concatenate(parts, axis);
    for (std::int64_t left = call.integer("n", 1); left > 0 && x.sizeOf(axis) > 0; --left) {
        const Binary difference = x.dtype() == DType::Bool ? Binary::NotEqual : Binary::Subtract;
        x = apply(difference, slice(x, axis, 1, -1), slice(x, axis, 0, x.sizeOf(axis) - 1));
    }
    return x;
}

/// The values, then their indexes.
Arrays firstInOrder(const Array& x, std::int64_t axis, std::int64_t count, bool isDescending)
{
    const Array indexes = indexesOfExtremes(isDescending ? Reduction::Max : Reduction::Min, x, axis, count);
    return {gatherElements(x, indexes, axis), indexes};
}

Arrays topOp(const Call& call)
{
    call.ignore("sorted");
    return firstInOrder(call.self(), call.integer("dim", -1), call.integer("k"), call.flag("largest", true));
}

Arrays sortOp(const Call& call)
{
    call.ignore("stable");
    const std::int64_t axis = call.integer("dim", -1);
    return firstInOrder(call.self(), axis, call.self().sizeOf(axis), call.flag("descending"));
}

} // namespace

Kernels reductionOperators()
{
    return {
        {"all", reducing(Reduction::All)},
        {"amax", reducing(Reduction::Max)},
        {"amin", reducing(Reduction::Min)},
        {"any", reducing(Reduction::Any)},
        {"argmax", placeOfExtremeOp(Reduction::Max)},
        {"argmin", placeOfExtremeOp(Reduction::Min)},
        {"argsort", single([](const Call& c) { return sortOp(c).back(); })},
        {"cumsum", single(cumulativeSumOp)},
        {"diff", single(differenceOp)},
        {"linalg_vector_norm", normOp("ord")},
        {"logsumexp", single(logSumExpOp)},
        {"max", extremeOp(Reduction::Max, Binary::Maximum)},
        {"mean", reducing(Reduction::Mean)},
        {"min", extremeOp(Reduction::Min, Binary::Minimum)},
        {"norm", normOp("p")},
        {"prod", reducing(Reduction::Product)},
        {"sort", sortOp},
        {"std", single([](const Call& c) { return apply(Unary::Sqrt, varianceOp(c)); })},
        {"sum", reducing(Reduction::Sum)},
        {"topk", topOp},
        {"var", single(varianceOp)},
        {"var_mean", varianceAndMeanOp},
    };
}

} // namespace tensorscope::exported
