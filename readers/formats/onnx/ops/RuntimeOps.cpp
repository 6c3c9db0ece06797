#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/onnx/ops/QuantizedOps.h"
#include "readers/formats/onnx/ops/Types.h"

// ONNX Runtime's quantizers write operators of its own domain. Most are a standard one between a
// DequantizeLinear and a QuantizeLinear.
namespace tensorscope::onnx {
namespace {

using namespace inference;

/// The input at `first`, whose scale and zero point follow it.
Array dequantizedInput(const Call& call, std::size_t first, std::int64_t axis = 0)
{
    const Array steps = cast(centred(call[first], call.optional(first + 2), axis), DType::Float32);
    return steps * spreadAlong(call[first + 1], steps, axis);
}

/// By the scale at `first`, and the zero point that follows it.
Array quantizedResult(const Call& call, const Array& result, std::size_t first, DType dtype)
{
    const Array steps = apply(Unary::Round, result / call[first].withShape({}));
    return saturatedTo(steps + call.optional(first + 1).value_or(Array()).withShape({}), dtype);
}

/// Hands all attributes on.
Array standardResult(const Call& call, const QString& type, const Arrays& inputs)
{
    Arguments attributes(call.attributes.values());
    for (const QString& name : attributes.values().keys()) {
        if (call.attributes.value(name) == 0LL && name == u"channels_last")
            attributes.remove(name);
    }
    return resultOf(type, attributes, {inputs, call.task});
}

Kernel qLinearOp(const QString& type, std::size_t operands)
{
    return single([=](const Call& call) {
        Arrays inputs;
        for (std::size_t operand = 0; operand < operands; ++operand)
            inputs.push_back(dequantizedInput(call, 3 * operand));
        return quantizedResult(call, standardResult(call, type, inputs), 3 * operands, call[0].dtype());
    });
}

Array qLinearConcatOp(const Call& call)
{
    Arrays inputs;
    for (std::size_t first = 2; first < call.op.isGiven.size(); first += 3)
        inputs.push_back(dequantizedInput(call, first));
    return quantizedResult(call, standardResult(call, "Concat", inputs), 0, call[1].dtype());
}

Array qGemmOp(const Call& call)
{
    const double alpha = call.attributes.number("alpha", 1);
    const Array left = centred(call[0], call.optional(2), 0);
    const Array right = centred(call[3], call.optional(5), call.attributes.flag("transB") ? 0 : 1);
    Arguments attributes(call.attributes.values());
    attributes.remove("alpha");
    call.attributes.ignore("transA");
    const Array sums =
        resultOf("Gemm", attributes, {{left, right}, call.task}) + call.optional(6).value_or(Array());
    const Array result =
        cast(sums, DType::Float32) * (call[1].withShape({}) * spreadAlong(call[4], sums, 1) * alpha);
    return call.optional(7) ? quantizedResult(call, result, 7, call[8].dtype()) : result;
}

Array qLinearSoftmaxOp(const Call& call)
{
    const Array x = dequantizedInput(call, 0);
    const int axis = x.axis(call.attributes.integer("axis", -1));
    Integers axes = axesInOrder(call.attributes.integer("opset") < 13 ? x.rank() : axis + 1);
    axes.erase(axes.begin(), axes.begin() + axis);
    return quantizedResult(call, softmax(x, axes), 3, call[0].dtype());
}

Array qLinearWhereOp(const Call& call)
{
    const Array chosen = select(call[0], dequantizedInput(call, 1), dequantizedInput(call, 4));
    return quantizedResult(call, chosen, 7, call[1].dtype());
}

/// The first `count` codes of each row of bytes, in which the low bits come first.
Array unpackedCodes(const Array& bytes, std::int64_t bits, std::int64_t count)
{
    const std::int64_t width = bytes.sizeOf(1);
    requireFit(width * 8 / bits >= count, bytes.shape(), {count});
    const std::span<const std::int64_t> packed = bytes.values<std::int64_t>();
    const Shape shape{bytes.sizeOf(0), count};
    Buffer<float> codes(shape);
    for (std::int64_t row = 0; row < shape[0]; ++row) {
        for (std::int64_t index = 0; index < count; ++index) {
            const std::int64_t byte = packed[row * width + index * bits / 8];
            codes.data()[row * count + index] = float((byte >> (index * bits % 8)) & ((1 << bits) - 1));
        }
    }
    return {shape, std::move(codes), DType::Float32};
}

/// Each row of the weight is in blocks, which have a scale and a zero point each.
Array matMulNBitsOp(const Call& call)
{
    // It only allows a runtime to round the input.
    call.attributes.ignore("accuracy_level");
    const std::int64_t depth = call.attributes.integer("K");
    const std::int64_t rows = call.attributes.integer("N");
    const std::int64_t bits = call.attributes.integer("bits", 4);
    const std::int64_t block = call.attributes.integer("block_size");
    if (bits != 2 && bits != 4 && bits != 8)
        throw call.attributes.unsupported("bits");
    if (call.optional(4))
        throw Error(Text::tr("its input g_idx is not supported"));
    requireFit(depth > 0 && rows > 0 && block > 0, {rows, depth}, {block});
    if (call[0].isOutline())
        return linear(call[0], Array::outline({rows, depth}), {});

    const std::int64_t blocks = (depth + block - 1) / block;
    const Array x = cast(call[0], DType::Float32);
    const std::int64_t step = std::max<std::int64_t>(streamedValues / depth, 1);
    Arrays products;
    for (std::int64_t first = 0; first < rows; first += step) {
        call.task.throwIfStopped();
        const std::int64_t count = std::min(step, rows - first);
        const auto rowsOf = [&](std::size_t input) {
            return take(reshape(call[input], {rows, -1}), countingUpTo(count) + double(first), 0);
        };
        Array zeros = Array::scalar(1 << (bits - 1));
        if (call.optional(3))
            zeros = expandDims(
                isInteger(call[3].dtype()) ? unpackedCodes(rowsOf(3), bits, blocks) : rowsOf(3), 2);
        const Array codes = unpackedCodes(rowsOf(1), bits, blocks * block).withShape({count, blocks, block});
        const Array weight = reshape((codes - zeros) * expandDims(rowsOf(2), 2), {count, -1});
        products.push_back(linear(x, slice(weight, 1, 0, depth), {}, call.task));
    }
    return cast(concatenate(products, -1) + call.optional(5).value_or(Array()), call[0].dtype());
}

} // namespace

Kernels runtimeOps()
{
    return {
        {"com.microsoft.MatMulNBits", single(matMulNBitsOp)},
        {"com.microsoft.QGemm", single(qGemmOp)},
        {"com.microsoft.QLinearAdd", qLinearOp("Add", 2)},
        {"com.microsoft.QLinearAveragePool", qLinearOp("AveragePool", 1)},
        {"com.microsoft.QLinearConcat", single(qLinearConcatOp)},
        {"com.microsoft.QLinearGlobalAveragePool", qLinearOp("GlobalAveragePool", 1)},
        {"com.microsoft.QLinearLeakyRelu", qLinearOp("LeakyRelu", 1)},
        {"com.microsoft.QLinearMul", qLinearOp("Mul", 2)},
        {"com.microsoft.QLinearSigmoid", qLinearOp("Sigmoid", 1)},
        {"com.microsoft.QLinearSoftmax", single(qLinearSoftmaxOp)},
        {"com.microsoft.QLinearWhere", single(qLinearWhereOp)},
    };
}

} // namespace tensorscope::onnx
