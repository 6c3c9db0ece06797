#include "model/inference/Algebra.h"
#include "model/inference/ChannelsFirst.h"
#include "model/inference/Einsum.h"
#include "model/inference/Ordering.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/exported/ops/Call.h"

#include <cmath>

// Products, normalisations and attention.
namespace tensorscope::exported {
namespace {

using namespace inference;

Kernel multiplyingBy(const char* right)
{
    return single([right](const Call& c) { return matMulOrDot(c.self(), c.tensor(right), c.task()); });
}

/// `beta × self + alpha × left · right`. With a beta of 0, not even a NaN in `self` counts.
Kernel addingProductOf(const char* left, const char* right)
{
    return single([=](const Call& call) {
        const auto scaled = [](const Array& x, double factor) { return factor == 1 ? x : x * factor; };
        const Array product =
            scaled(matMulOrDot(call.tensor(left), call.tensor(right), call.task()), call.number("alpha", 1));
        const Array addend = call.self();
        const double beta = call.number("beta", 1);
        return beta == 0 ? product : product + scaled(addend, beta);
    });
}

Array linearOp(const Call& call)
{
    return linear(call.self(), call.tensor("weight"), call.optionalTensor("bias"), call.task());
}

Array einsumOp(const Call& call)
{
    return einsum(call.text("equation"), call.tensors("tensors"), call.task());
}

Integers axesOtherThan(const Array& x, std::int64_t kept)
{
    Integers axes = axesInOrder(x.rank());
    std::erase(axes, x.axis(kept));
    return axes;
}

/// A model that was exported without `eval()` normalises by the batch's own moments, as it does in PyTorch.
Array batchNormOp(const Call& call)
{
    call.ignore("cudnn_enabled momentum running_mean running_var");
    const Array x = call.self();
    const Moments moments = call.flag("training")
                              ? momentsOf(x, axesOtherThan(x, 1))
                              : Moments{call.tensor("running_mean"), call.tensor("running_var")};
    return batchNormalize(x, reshape(moments.mean, {-1}), reshape(moments.variance, {-1}),
                          call.optionalTensor("weight"), call.optionalTensor("bias"), call.number("eps"));
}

Array inGroups(const Call& call, std::int64_t groups)
{
    return groupNormalize(call.self(), groups, call.optionalTensor("weight"), call.optionalTensor("bias"),
                          call.number("eps", 1e-5));
}

Array instanceNormOp(const Call& call)
{
    return call.flag("use_input_stats") ? inGroups(call, call.self().sizeOf(1)) : batchNormOp(call);
}

int normalizedAxesOf(const Call& call)
{
    return int(call.integers("normalized_shape").size());
}

Array layerNormOp(const Call& call)
{
    return layerNormalize(call.self(), normalizedAxesOf(call), call.optionalTensor("weight"),
                          call.optionalTensor("bias"), call.number("eps", 1e-5));
}

Array rmsNormOp(const Call& call)
{
    const double usual = call.self().dtype() == DType::Float64 ? std::numeric_limits<double>::epsilon()
                                                               : std::numeric_limits<float>::epsilon();
    return rmsNormalize(call.self(), normalizedAxesOf(call), call.optionalTensor("weight"),
                        call.number("eps", usual));
}

Array weightNormOp(const Call& call)
{
    const Array direction = call.tensor("v");
    const std::int64_t kept = call.integer("dim", 0);
    const Integers axes = kept == -1 ? axesInOrder(direction.rank()) : axesOtherThan(direction, kept);
    return l2Normalize(direction, axes, 0) * call.tensor("g");
}

Kernel softmaxOp(Array (*function)(const Array&, const Integers&))
{
    const auto compute = [function](const Call& call) {
        return function(cast(call.self(), call.resultType()), {call.integer("dim")});
    };
    return single(compute, "half_to_float");
}

Array hiddenScore()
{
    return Array::scalar(-std::numeric_limits<float>::infinity());
}

/// A row that is all hidden gives zeros, and no NaN.
Array safeSoftmax(const Array& scores, const Integers& axes)
{
    const Array isHidden = apply(Binary::Equal, reduce(Reduction::Max, scores, axes, true), hiddenScore());
    const Array shares = softmax(scores, axes);
    const bool isAnyHidden = reduce(Reduction::Any, isHidden, axesInOrder(isHidden.rank())).number() != 0;
    return isAnyHidden ? select(isHidden, Array(), shares) : shares;
}

/// Each head of keys or values serves a group of the queries' heads.
Array forEveryHead(const Array& x, const Array& queries)
{
    const std::int64_t heads = queries.sizeOf(-3);
    const Array numbers = countingUpTo(heads) * double(x.sizeOf(-3));
    return take(x, apply(Binary::FloorDivide, numbers, Array::scalar(heads, DType::Int64)), -3);
}

Array attentionOp(const Call& call)
{
    const Array queries = call.tensor("query");
    const bool isGrouped = call.flag("enable_gqa");
    const Array keys = isGrouped ? forEveryHead(call.tensor("key"), queries) : call.tensor("key");
    const Array values = isGrouped ? forEveryHead(call.tensor("value"), queries) : call.tensor("value");

    const double scale = call.number("scale", 1 / std::sqrt(double(queries.sizeOf(-1))));
    Array scores = matMulTransposed(queries * scale, keys, call.task());
    const auto hideAllBut = [&](const Array& kept) {
        scores = scores + select(kept, Array(), hiddenScore());
    };
    if (call.flag("is_causal")) {
        const Array all = broadcastTo(Array::scalar(1, DType::Bool), {queries.sizeOf(-2), keys.sizeOf(-2)});
        hideAllBut(triangle(Triangle::Lower, all));
    }
    if (const std::optional<Array> mask = call.optionalTensor("attn_mask");
        mask && mask->dtype() == DType::Bool)
        hideAllBut(*mask);
    else if (mask)
        scores = scores + *mask;
    return matMul(safeSoftmax(scores, {-1}), values, call.task());
}

} // namespace

Kernels layerOperators()
{
    Kernels kernels{
        {"_log_softmax", softmaxOp(logSoftmax)},
        {"_safe_softmax", softmaxOp(safeSoftmax)},
        {"_scaled_dot_product_flash_attention_for_cpu", single(attentionOp, "dropout_p")},
        {"_softmax", softmaxOp(softmax)},
        {"_weight_norm", single(weightNormOp)},
        {"addmm", addingProductOf("mat1", "mat2")},
        {"baddbmm", addingProductOf("batch1", "batch2")},
        {"bmm", multiplyingBy("mat2")},
        {"dot", multiplyingBy("tensor")},
        {"einsum", single(einsumOp, "path")},
        {"group_norm",
         single([](const Call& c) { return inGroups(c, c.integer("num_groups")); }, "cudnn_enabled")},
        {"instance_norm", single(instanceNormOp, "cudnn_enabled momentum running_mean running_var")},
        {"layer_norm", single(layerNormOp, "cudnn_enable")},
        {"linear", single(linearOp)},
        {"log_softmax", softmaxOp(logSoftmax)},
        {"matmul", multiplyingBy("other")},
        {"mm", multiplyingBy("mat2")},
        {"mv", multiplyingBy("vec")},
        {"native_group_norm",
         single([](const Call& c) { return inGroups(c, c.integer("group")); }, "N C HxW")},
        {"native_layer_norm", single(layerNormOp)},
        {"outer", single([](const Call& c) { return expandDims(c.self(), 1) * c.tensor("vec2"); })},
        {"rms_norm", single(rmsNormOp)},
        {"scaled_dot_product_attention", single(attentionOp, "dropout_p")},
        {"softmax", softmaxOp(softmax)},
    };
    for (const char* name : {"_native_batch_norm_legit", "_native_batch_norm_legit_functional",
                             "_native_batch_norm_legit_no_training", "batch_norm", "native_batch_norm"})
        kernels[name] = single(batchNormOp);
    for (const char* name :
         {"alpha_dropout", "dropout", "feature_alpha_dropout", "feature_dropout", "native_dropout"})
        kernels[name] = single(&Call::self, "p train");
    return kernels;
}

} // namespace tensorscope::exported
