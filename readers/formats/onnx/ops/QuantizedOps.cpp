#include "readers/formats/onnx/ops/QuantizedOps.h"

#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/onnx/ops/Types.h"

namespace tensorscope::onnx {
namespace {

using namespace inference;

/// spreadAlong() for QuantizeLinear and its inverse, where there may also be one for each block.
Array spreadAsStated(const Call& call, const Array& parameter)
{
    const Array& x = call[0];
    const std::int64_t axis = call.attributes.integer("axis", 1);
    const std::int64_t block = call.attributes.integer("block_size", 0);
    if (x.isOutline())
        return {};
    if (block == 0)
        return spreadAlong(parameter, x, axis);
    const Array blocks =
        apply(Binary::Quotient, countingUpTo(x.sizeOf(axis)), Array::scalar(block, DType::Int64));
    return take(parameter, blocks, axis);
}

Array quantizeOp(const Call& call)
{
    const DType zeroType = call.optional(2) ? call.typeOf(2) : DType::UInt8;
    const DType dtype = typeAttribute(call.attributes, "output_dtype").value_or(zeroType);
    const DType precision = typeAttribute(call.attributes, "precision").value_or(floatType(call[1].dtype()));
    const bool saturates = call.attributes.flag("saturate", true);
    const Array steps = cast(call[0], precision) / cast(spreadAsStated(call, call[1]), precision);
    const Array zero = call.optional(2) ? cast(spreadAsStated(call, call[2]), DType::Float32) : Array();
    if (isInteger(dtype))
        return saturatedTo(apply(Unary::Round, steps) + zero, dtype);
    return convertedTo(steps + zero, dtype, saturates);
}

Array dequantizeOp(const Call& call)
{
    const DType dtype = typeAttribute(call.attributes, "output_dtype").value_or(call[1].dtype());
    Array steps = cast(call[0], DType::Float32);
    if (call.optional(2))
        steps = steps - spreadAsStated(call, call[2]);
    return cast(steps * spreadAsStated(call, call[1]), dtype);
}

/// The sums of a QLinear operator as its output, whose scale and zero point are inputs 7 and 8.
Array requantized(const Call& call, const Array& sums, const Array& scale)
{
    const Array steps = cast(sums, DType::Float32) * (scale / call[6].withShape({}));
    return saturatedTo(apply(Unary::Round, steps) + call[7].withShape({}), call[7].dtype());
}

Array matMulIntegerOp(const Call& call)
{
    const Array sums = matMulOrDot(centred(call[0], call.optional(2), -2),
                                   centred(call[1], call.optional(3), -1), call.task);
    return cast(cast(sums, DType::Int64), DType::Int32);
}

Array convIntegerOp(const Call& call)
{
    const Array sums =
        convolved(call, centred(call[0], call.optional(2), 1), centred(call[1], call.optional(3), 0), {});
    return cast(cast(sums, DType::Int64), DType::Int32);
}

Array qLinearMatMulOp(const Call& call)
{
    const Array sums = matMulOrDot(centred(call[0], call[2], -2), centred(call[3], call[5], -1), call.task);
    const Array rows = cast(spreadAlong(call[1], sums, -2), DType::Float32);
    return requantized(call, sums, rows * spreadAlong(call[4], sums, -1));
}

Array qLinearConvOp(const Call& call)
{
    const std::optional<Array> bias =
        call.optional(8) ? std::optional(cast(call[8], DType::Float64)) : std::nullopt;
    const Array sums = convolved(call, centred(call[0], call[2], 1), centred(call[3], call[5], 0), bias);
    return requantized(call, sums, call[1].withShape({}) * spreadAlong(call[4], sums, 1));
}

Arrays dynamicallyQuantized(const Array& x)
{
    const Integers all = axesInOrder(x.rank());
    const Array lowest = apply(Binary::Minimum, reduce(Reduction::Min, x, all), Array());
    const Array extent = apply(Binary::Maximum, reduce(Reduction::Max, x, all), Array()) - lowest;
    const Array scale = select(extent, extent / 255, Array::scalar(1));
    const Array zero = saturatedTo(apply(Unary::Negate, lowest) / scale, DType::UInt8);
    return {saturatedTo(apply(Unary::Round, x / scale) + zero, DType::UInt8), scale, zero};
}

} // namespace

Array spreadAlong(const Array& parameter, const Array& x, std::int64_t axis)
{
    if (sizeProduct(parameter.shape()) == 1)
        return parameter.withShape({});
    return parameter.rank() == 1 ? alongAxes(parameter, x, {axis}) : parameter;
}

Array centred(const Array& x, const std::optional<Array>& zero, std::int64_t axis)
{
    const Array wide = cast(x, DType::Float64);
    return zero ? wide - spreadAlong(*zero, x, axis) : wide;
}

Kernels quantizedOps()
{
    return {
        {"ConvInteger", single(convIntegerOp)},
        {"DequantizeLinear", single(dequantizeOp)},
        {"DynamicQuantizeLinear", [](const Call& call) { return dynamicallyQuantized(call[0]); }},
        {"MatMulInteger", single(matMulIntegerOp)},
        {"QLinearConv", single(qLinearConvOp)},
        {"QLinearMatMul", single(qLinearMatMulOp)},
        {"QuantizeLinear", single(quantizeOp)},
    };
}

} // namespace tensorscope::onnx
