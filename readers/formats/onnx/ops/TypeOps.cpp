#include "model/inference/Elementwise.h"
#include "model/inference/Ordering.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/onnx/ops/Foresight.h"
#include "readers/formats/onnx/ops/Types.h"

#include <algorithm>

// Casts, and the operators that make values from nothing but their settings.
namespace tensorscope::onnx {
namespace {

using namespace inference;

Array castTo(const Call& call, DType dtype)
{
    // It only concerns a type that is refused.
    call.attributes.ignore("round_mode");
    const bool saturates = call.attributes.flag("saturate", true);
    if (call.isAhead && dtype != DType::Int64 && hasUnknownEntry(call[0]))
        return Array::outline(call[0].shape());
    return convertedTo(call[0], dtype, saturates);
}

Array castOp(const Call& call)
{
    const std::optional<DType> dtype = typeAttribute(call.attributes, "to");
    if (!dtype)
        throw call.attributes.unsupported("to");
    return castTo(call, *dtype);
}

Array castLikeOp(const Call& call)
{
    // An outline does not know its type.
    const Array result = castTo(call, call.typeOf(1));
    return call[1].isOutline() ? Array::outline(result.shape()) : result;
}

Array tensorAttribute(const Call& call)
{
    const QVariant value = call.attributes.value("value");
    if (!value.canConvert<Tensor>())
        throw call.attributes.unsupported("value");
    const auto tensor = value.value<Tensor>();
    if (call.isAhead && !isFewValues(tensor.shape()))
        return Array::outline(tensor.shape());
    return Array::stored(tensor, call.task);
}

Array constantOp(const Call& call)
{
    for (const QString& name : call.attributes.values().keys()) {
        if (isOneOf(name, "value_int value_ints"))
            return arrayOf(call.attributes.value(name), DType::Int64);
        if (isOneOf(name, "value_float value_floats"))
            return arrayOf(call.attributes.value(name), DType::Float32);
        if (name != u"value")
            throw call.attributes.unsupported(name);
    }
    return tensorAttribute(call);
}

Array constantOfShapeOp(const Call& call)
{
    const Array value = call.attributes.has("value") ? tensorAttribute(call) : Array();
    const Shape shape = sizesOf(call, call[0]);
    if (call.isAhead && !isFewValues(shape))
        return Array::outline(shape);
    return broadcastTo(value.withShape({}), shape);
}

Array rangeOp(const Call& call)
{
    if (std::ranges::any_of(call.inputs(), &Array::isOutline))
        return Array::outline({unknownSize});
    const Shape shape{rangeLength(call[0].number(), call[1].number(), call[2].number())};
    if (call.isAhead && !isFewValues(shape))
        return Array::outline(shape);
    return range(call[0].number(), call[1].number(), call[2].number(), call[0].dtype());
}

Array eyeLikeOp(const Call& call)
{
    const DType dtype = typeAttribute(call.attributes, "dtype").value_or(call[0].dtype());
    const std::int64_t diagonal = call.attributes.integer("k", 0);
    return triangle(Triangle::Lower, triangle(Triangle::Upper, filledLike(call[0], 1, dtype), diagonal),
                    diagonal);
}

Array oneHotOp(const Call& call)
{
    const std::int64_t axis = call.attributes.integer("axis", -1);
    const std::int64_t depth = sizeProduct(1, call[1].integer());
    const Array indexes = expandDims(cast(call[0], DType::Int64), -1);
    const Array classes = indexes.isOutline() ? Array::outline({depth}) : countingUpTo(depth);
    Array isHot = apply(Binary::Equal, indexes, classes);
    if (call.op.opset >= 11)
        isHot = apply(Binary::Or, isHot, apply(Binary::Equal, indexes + double(depth), classes));
    return moveAxis(take(call[2], cast(isHot, DType::Int64), 0), -1, axis);
}

} // namespace

Kernels typeOps()
{
    return {
        {"Cast", single(castOp)},         {"CastLike", single(castLikeOp)},
        {"Constant", single(constantOp)}, {"ConstantOfShape", single(constantOfShapeOp)},
        {"EyeLike", single(eyeLikeOp)},   {"OneHot", single(oneHotOp)},
        {"Range", single(rangeOp)},
    };
}

} // namespace tensorscope::onnx
