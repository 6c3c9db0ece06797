#include "model/inference/Ordering.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/exported/ops/Call.h"
#include "readers/formats/exported/ops/Places.h"

namespace tensorscope::exported {
namespace {

using namespace inference;

/// Takes part of `x`, which is the call's first argument or that argument's places.
using Picker = Array (*)(const Call& call, const Array& x);

Kernel reading(Picker pick)
{
    return single([pick](const Call& call) { return pick(call, call.self()); });
}

Kernel writing(Picker pick, const char* values)
{
    return single([=](const Call& call) {
        const Array x = call.self();
        const Update update = call.flag("accumulate") ? Update::Add : Update::Replace;
        return withValuesAt(x, pick(call, placesIn(x)), call.tensor(values), update);
    });
}

Array pickSlice(const Call& call, const Array& x)
{
    std::vector<Subscript> subscripts(x.axis(call.integer("dim", 0)));
    subscripts.push_back(
        {.start = call.bound("start"), .stop = call.bound("end"), .step = call.integer("step", 1)});
    return subscript(x, subscripts);
}

Array pickIndex(const Call& call, const Array& x)
{
    return gather(x, call.tensor("index"), call.integer("dim"));
}

Array pickIndexList(const Call& call, const Array& x)
{
    return gather(x, reshape(call.tensor("index"), {-1}), call.integer("dim"));
}

/// NumPy's advanced indexing, where None stands for a whole axis and a mask for its coordinates.
Array pickAdvanced(const Call& call, const Array& x)
{
    Integers order;
    Arrays coordinates;
    std::int64_t axis = 0;
    for (const std::optional<Array>& index : call.optionalTensors("indices")) {
        if (!index) {
            ++axis;
            continue;
        }
        const bool isMask = index->dtype() == DType::Bool || index->dtype() == DType::UInt8;
        for (const Array& along : isMask ? unstack(nonZero(*index), 0) : Arrays{*index}) {
            order.push_back(axis++);
            coordinates.push_back(along);
        }
    }
    if (order.empty())
        throw call.unsupported("indices");
    const bool areAdjacent = order.back() - order.front() + 1 == std::ssize(order);
    const std::int64_t leadingAxes = areAdjacent ? order.front() : 0;

    Shape shape;
    for (const Array& along : coordinates)
        shape = broadcastShape(shape, along.shape());
    for (Array& along : coordinates)
        along = broadcastTo(along, shape);
    for (const std::int64_t other : axesInOrder(x.rank())) {
        if (std::ranges::count(order, other) == 0)
            order.push_back(other);
    }
    Array picked = gatherAt(transpose(x, order), stack(coordinates, -1));
    // Indexes that stand together leave their result in their own place.
    for (std::int64_t moved = 0; moved < leadingAxes; ++moved)
        picked = moveAxis(picked, std::ssize(shape) + moved, moved);
    return picked;
}

Array narrowOp(const Call& call)
{
    const std::int64_t axis = call.integer("dim");
    const std::int64_t start = call.integer("start");
    return slice(call.self(), axis, start < 0 ? start + call.self().sizeOf(axis) : start,
                 call.integer("length"));
}

Array unfoldOp(const Call& call)
{
    const Array x = call.self();
    const int axis = x.axis(call.integer("dimension"));
    const std::int64_t size = call.integer("size");
    const Array starts = range(0, x.sizeOf(axis) - size + 1, call.integer("step"), DType::Int64);
    return moveAxis(take(x, expandDims(starts, 1) + countingUpTo(size), axis), axis + 1, -1);
}

Array repeatInterleaveOp(const Call& call)
{
    const Array x = call.has("dim") ? call.self() : reshape(call.self(), {-1});
    const std::int64_t axis = call.integer("dim", 0);
    const std::int64_t repeats = call.integer("repeats");
    const Array counting = countingUpTo(sizeProduct(x.sizeOf(axis), repeats));
    return take(x, apply(Binary::FloorDivide, counting, Array::scalar(repeats, DType::Int64)), axis);
}

Kernel scattering(Update update)
{
    return single([update](const Call& call) {
        const Array indexes = call.tensor("index");
        const Array source = call.tensor(call.has("src") ? "src" : "value");
        requireFit(source.rank() == 0 || source.rank() == indexes.rank(), source.shape(), indexes.shape());
        // The source may be larger than the indexes.
        const Array updates = source.rank() == 0 ? broadcastTo(source, indexes.shape())
                                                 : cutOut(source, wholeRegion(indexes.shape()));
        return scatterElements(call.self(), indexes, updates, call.integer("dim"), update);
    });
}

Array indexAddOp(const Call& call)
{
    const Array x = call.self();
    return withValuesAt(x, pickIndexList(call, placesIn(x)), call.tensor("source") * call.number("alpha", 1),
                        Update::Add);
}

Array gatherOp(const Call& call)
{
    return gatherElements(call.self(), call.tensor("index"), call.integer("dim"));
}

Array embeddingOp(const Call& call)
{
    return take(call.tensor("weight"), call.tensor("indices"), 0);
}

Kernel keeping(Triangle part)
{
    return single(
        [part](const Call& call) { return triangle(part, call.self(), call.integer("diagonal", 0)); });
}

} // namespace

Kernels indexOperators()
{
    return {
        {"_unsafe_index", reading(pickAdvanced)},
        {"embedding", single(embeddingOp, "padding_idx scale_grad_by_freq sparse")},
        {"gather", single(gatherOp, "sparse_grad")},
        {"index", reading(pickAdvanced)},
        {"index_add", single(indexAddOp)},
        {"index_copy", writing(pickIndexList, "source")},
        {"index_fill", writing(pickIndexList, "value")},
        {"index_put", writing(pickAdvanced, "values")},
        {"index_select", reading(pickIndexList)},
        {"narrow", single(narrowOp)},
        {"nonzero", single([](const Call& c) {
             return transpose(nonZero(c.self()), {1, 0});
         })},
        {"repeat_interleave", single(repeatInterleaveOp, "output_size")},
        {"scatter", scattering(Update::Replace)},
        {"scatter_add", scattering(Update::Add)},
        {"select", reading(pickIndex)},
        {"select_scatter", writing(pickIndex, "src")},
        {"slice", reading(pickSlice)},
        {"slice_scatter", writing(pickSlice, "src")},
        {"tril", keeping(Triangle::Lower)},
        {"triu", keeping(Triangle::Upper)},
        {"unfold", single(unfoldOp)},
    };
}

} // namespace tensorscope::exported
