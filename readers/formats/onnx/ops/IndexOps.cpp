#include "model/inference/Indexing.h"
#include "model/inference/Ordering.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/onnx/ops/Op.h"

namespace tensorscope::onnx {
namespace {

using namespace inference;

Update updateOf(const Call& call)
{
    return call.attributes.choice<Update>("reduction", {{"none", Update::Replace},
                                                        {"add", Update::Add},
                                                        {"mul", Update::Multiply},
                                                        {"max", Update::Max},
                                                        {"min", Update::Min}});
}

Array gatherOp(const Call& call)
{
    return gather(call[0], call[1], call.attributes.integer("axis", 0));
}

Array gatherElementsOp(const Call& call)
{
    return gatherElements(call[0], call[1], call.attributes.integer("axis", 0));
}

Array gatherNdOp(const Call& call)
{
    return gatherAt(call[0], call[1], call.attributes.integer("batch_dims", 0));
}

Array scatterElementsOp(const Call& call)
{
    return scatterElements(call[0], call[1], call[2], call.attributes.integer("axis", 0), updateOf(call));
}

Array scatterNdOp(const Call& call)
{
    return scatterAt(call[0], call[1], call[2], updateOf(call));
}

Array compressOp(const Call& call)
{
    const Array x = call.attributes.has("axis") ? call[0] : reshape(call[0], {-1});
    return take(x, squeeze(nonZero(call[1]), {0}), call.attributes.integer("axis", 0));
}

Array triluOp(const Call& call)
{
    const Triangle kept = call.attributes.flag("upper", true) ? Triangle::Upper : Triangle::Lower;
    return triangle(kept, call[0], call.optional(1) && !call[0].isOutline() ? call[1].integer() : 0);
}

Arrays topKOp(const Call& call)
{
    // An order that is left open may as well be sorted.
    call.attributes.ignore("sorted");
    const std::int64_t axis = call.attributes.integer("axis", -1);
    const Reduction extreme = call.attributes.flag("largest", true) ? Reduction::Max : Reduction::Min;
    const Array indexes =
        indexesOfExtremes(extreme, call[0], axis, call.requiredSetting(1, "k", 10).integer());
    return {gatherElements(call[0], indexes, axis), indexes};
}

} // namespace

Kernels indexOps()
{
    return {
        {"Compress", single(compressOp)},
        {"Gather", single(gatherOp)},
        {"GatherElements", single(gatherElementsOp)},
        {"GatherND", single(gatherNdOp)},
        {"NonZero", single([](const Call& call) { return nonZero(call[0]); })},
        {"Scatter", single(scatterElementsOp)},
        {"ScatterElements", single(scatterElementsOp)},
        {"ScatterND", single(scatterNdOp)},
        {"TopK", topKOp},
        {"Trilu", single(triluOp)},
    };
}

} // namespace tensorscope::onnx
