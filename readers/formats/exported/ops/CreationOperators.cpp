#include "model/inference/Conversion.h"
#include "model/inference/Ordering.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/exported/ops/Call.h"

// Operators that make a tensor, or convert one.
namespace tensorscope::exported {
namespace {

using namespace inference;

/// `zeros(size)`, `x.new_zeros(size)` and `zeros_like(x)` are one family.
Array filledWith(const Call& call, const Array& value)
{
    call.ignore("self stride");
    const Shape shape = call.has("size") ? call.integers("size") : call.self().shape();
    elementCount(shape);
    return broadcastTo(cast(value, call.resultType()), shape);
}

Kernel fillingWith(double number)
{
    return single([number](const Call& call) { return filledWith(call, Array::scalar(number)); });
}

Kernel fillingFrom(const char* argument)
{
    return single([argument](const Call& call) { return filledWith(call, call.tensor(argument)); });
}

Array arangeOp(const Call& call)
{
    return range(call.number("start", 0), call.number("end"), call.number("step", 1), call.resultType());
}

Array linspaceOp(const Call& call)
{
    const std::int64_t count = call.integer("steps");
    const double start = call.number("start");
    const double step = (call.number("end") - start) / double(std::max<std::int64_t>(count - 1, 1));
    return cast(cast(countingUpTo(count), DType::Float64) * step + start, call.resultType());
}

Array eyeOp(const Call& call)
{
    const std::int64_t rows = call.integer("n");
    const Array isDiagonal =
        apply(Binary::Equal, expandDims(countingUpTo(rows), 1), countingUpTo(call.integer("m", rows)));
    return cast(isDiagonal, call.resultType());
}

Array oneHotOp(const Call& call)
{
    const std::int64_t classes = call.integer("num_classes", -1);
    if (classes < 0)
        throw call.unsupported("num_classes");
    const Array numbers = countingUpTo(classes);
    // Looking them up refuses a class that there is not.
    return apply(Binary::Equal, expandDims(take(numbers, call.self(), 0), -1), numbers);
}

Arrays meshgridOp(const Call& call)
{
    const Arrays vectors = call.tensors("tensors");
    Integers axes = axesInOrder(int(vectors.size()));
    if (call.choice<bool>("indexing", {{"ij", false}, {"xy", true}}) && axes.size() > 1)
        std::swap(axes[0], axes[1]);
    Shape shape;
    for (const std::int64_t axis : axes)
        shape.push_back(elementCount(vectors[axis].shape()));
    Arrays grids;
    for (std::size_t index = 0; index < vectors.size(); ++index)
        grids.push_back(broadcastTo(alongAxes(vectors[index], Array::outline(shape), {axes[index]}), shape));
    return grids;
}

Array convertedOp(const Call& call)
{
    return castAsExported(call.self(), call.resultType());
}

} // namespace

Kernels creationOperators()
{
    Kernels kernels{
        {"_to_copy", single(convertedOp)},
        {"arange", single(arangeOp)},
        {"copy", fillingFrom("src")},
        {"eye", single(eyeOp)},
        {"fill", fillingFrom("value")},
        {"linspace", single(linspaceOp)},
        {"meshgrid", meshgridOp},
        {"one_hot", single(oneHotOp)},
        {"scalar_tensor", single([](const Call& c) { return cast(c.tensor("s"), c.resultType()); })},
        {"to", single(convertedOp, "copy other")},
        {"type_as", single(convertedOp, "other")},
    };
    // What an empty tensor holds is not defined.
    for (const char* name :
         {"empty", "empty_like", "empty_strided", "new_empty", "new_zeros", "zero", "zeros", "zeros_like"})
        kernels[name] = fillingWith(0);
    for (const char* name : {"new_ones", "ones", "ones_like"})
        kernels[name] = fillingWith(1);
    for (const char* name : {"full", "full_like", "new_full"})
        kernels[name] = fillingFrom("fill_value");
    return kernels;
}

} // namespace tensorscope::exported
