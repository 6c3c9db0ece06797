#include "model/inference/Ordering.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/exported/ops/Call.h"
#include "readers/formats/exported/ops/Places.h"

namespace tensorscope::exported {
namespace {

using namespace inference;

Kernel reshapingTo(const char* argument)
{
    return single([argument](const Call& call) {
        // `view.dtype` has none, and reads the bytes as another type.
        if (!call.has(argument))
            throw call.unsupported("dtype");
        return reshape(call.self(), call.integers(argument));
    });
}

/// Puts `sizes` in place of the axes from `first` to `last`.
Array withAxesReplaced(const Array& x, int first, int last, const Shape& sizes)
{
    Shape shape(x.shape().begin(), x.shape().begin() + first);
    shape.insert(shape.end(), sizes.begin(), sizes.end());
    shape.insert(shape.end(), x.shape().begin() + last + 1, x.shape().end());
    return reshape(x, shape);
}

Array flattenOp(const Call& call)
{
    const Array x = call.self().rank() == 0 ? call.self().withShape({1}) : call.self();
    const int first = x.axis(call.integer("start_dim", 0));
    const int last = std::max(first, x.axis(call.integer("end_dim", -1)));
    return withAxesReplaced(x, first, last,
                            {sizeProduct(std::span(x.shape()).subspan(first, last - first + 1))});
}

Array unflattenOp(const Call& call)
{
    const int axis = call.self().axis(call.integer("dim"));
    return withAxesReplaced(call.self(), axis, axis, call.integers("sizes"));
}

/// An axis of another size than 1 stays.
Array squeezeOp(const Call& call)
{
    const Array x = call.self();
    Integers axes = call.axes(x);
    std::erase_if(axes, [&](std::int64_t axis) { return x.sizeOf(axis) != 1; });
    return axes.empty() ? x : squeeze(x, axes);
}

Array withAxesSwapped(const Array& x, std::int64_t first, std::int64_t second)
{
    Integers axes = axesInOrder(x.rank());
    if (x.rank() > 1)
        std::swap(axes[x.axis(first)], axes[x.axis(second)]);
    return transpose(x, axes);
}

Kernel swappingAxes(const char* first, const char* second)
{
    return single([=](const Call& call) {
        return withAxesSwapped(call.self(), call.integer(first), call.integer(second));
    });
}

Array reversedAxesOp(const Call& call)
{
    Integers axes = axesInOrder(call.self().rank());
    std::ranges::reverse(axes);
    return transpose(call.self(), axes);
}

Array moveAxisOp(const Call& call)
{
    return moveAxis(call.self(), call.integer("source"), call.integer("destination"));
}

Array expandOp(const Call& call)
{
    const Array x = call.self();
    Shape shape = call.integers("size");
    for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
        if (shape[axis] == -1)
            shape[axis] = x.sizeOf(axis - std::ssize(shape));
    }
    elementCount(shape);
    return broadcastTo(x, shape);
}

/// Whichever of the two has fewer axes gets leading ones.
Array tiled(const Array& x, Integers multiples)
{
    Shape shape = x.shape();
    const std::size_t rank = std::max(shape.size(), multiples.size());
    shape.insert(shape.begin(), rank - shape.size(), 1);
    multiples.insert(multiples.begin(), rank - multiples.size(), 1);
    return tile(x.withShape(shape), multiples);
}

Array catOp(const Call& call)
{
    Arrays parts = call.tensors("tensors");
    const std::int64_t axis = call.integer("dim", 0);
    // An empty vector joins any shape.
    std::erase_if(parts, [](const Array& part) { return part.shape() == Shape{0}; });
    return parts.empty() ? Array::ofIntegers({}) : concatenate(parts, axis);
}

/// The last piece may be shorter.
Arrays inPiecesOf(const Array& x, std::int64_t axis, std::int64_t length)
{
    requireFit(length > 0, x.shape(), {length});
    Arrays pieces;
    for (std::int64_t start = 0; start < x.sizeOf(axis); start += length)
        pieces.push_back(slice(x, axis, start, std::min(length, x.sizeOf(axis) - start)));
    return pieces;
}

Arrays splitOp(const Call& call)
{
    const std::int64_t axis = call.integer("dim", 0);
    const QString sizes = call.has("split_sizes") ? "split_sizes" : "split_size";
    if (isList(call.value(sizes)))
        return split(call.self(), axis, call.integers(sizes));
    return inPiecesOf(call.self(), axis, call.integer(sizes));
}

Arrays chunkOp(const Call& call)
{
    const std::int64_t axis = call.integer("dim", 0);
    const std::int64_t count = call.integer("chunks");
    if (count < 1)
        throw call.unsupported("chunks");
    return inPiecesOf(call.self(), axis, (call.self().sizeOf(axis) + count - 1) / count);
}

Array flipOp(const Call& call)
{
    Array x = call.self();
    for (const std::int64_t axis : call.integers("dims"))
        x = reversed(x, axis);
    return x;
}

Array rollOp(const Call& call)
{
    call.ignore("dims");
    const Integers given = call.integers("dims");
    const Integers axes = given.empty() ? Integers{0} : given;
    const Integers shifts = call.integers("shifts", int(axes.size()));
    Array x = given.empty() ? reshape(call.self(), {-1}) : call.self();
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const std::int64_t size = x.sizeOf(axes[index]);
        const Array sources = apply(Binary::FloorModulo, countingUpTo(size) + double(-shifts[index]),
                                    Array::scalar(size, DType::Int64));
        x = take(x, sources, axes[index]);
    }
    return x.withShape(call.self().shape());
}

Array pixelShuffleOp(const Call& call)
{
    const Array x = call.self();
    const std::int64_t factor = call.integer("upscale_factor");
    const std::int64_t height = x.sizeOf(-2);
    const std::int64_t width = x.sizeOf(-1);
    const Array spread = transpose(reshape(x, {-1, factor, factor, height, width}), {0, 3, 1, 4, 2});
    return withAxesReplaced(spread.withShape(x.shape()), x.axis(-3), x.axis(-1),
                            {-1, sizeProduct(height, factor), sizeProduct(width, factor)});
}

Array pixelUnshuffleOp(const Call& call)
{
    const Array x = call.self();
    const std::int64_t factor = call.integer("downscale_factor");
    requireFit(factor > 0 && x.sizeOf(-2) % factor == 0 && x.sizeOf(-1) % factor == 0, x.shape(),
               {factor, factor});
    const std::int64_t height = x.sizeOf(-2) / factor;
    const std::int64_t width = x.sizeOf(-1) / factor;
    const Array gathered = transpose(reshape(x, {-1, height, factor, width, factor}), {0, 2, 4, 1, 3});
    return withAxesReplaced(gathered.withShape(x.shape()), x.axis(-3), x.axis(-1), {-1, height, width});
}

/// Its strides go through the operand's memory, where the axes may lie in any order.
Array asStridedOp(const Call& call)
{
    const std::optional<Integers>& order = call.definition().storageOrder;
    if (!order)
        throw Error(Text::tr("it is not supported for a part of another tensor"));
    const Integers sizes = call.integers("size");
    const Integers strides = call.integers("stride", int(sizes.size()));
    Array places = Array::scalar(call.integer("storage_offset", 0), DType::Int64);
    for (std::size_t axis = 0; axis < sizes.size(); ++axis)
        places = expandDims(places, -1) + countingUpTo(sizes[axis]) * double(strides[axis]);
    return valuesAt(transpose(call.self(), *order), places);
}

} // namespace

Kernels layoutOperators()
{
    Kernels kernels{
        {"_unsafe_view", reshapingTo("size")},
        {"as_strided", single(asStridedOp)},
        {"broadcast_to", single(expandOp)},
        {"cat", single(catOp)},
        {"chunk", chunkOp},
        {"concat", single(catOp)},
        {"concatenate", single(catOp)},
        {"expand", single(expandOp, "implicit")},
        {"expand_as", single([](const Call& c) { return broadcastTo(c.self(), c.tensor("other").shape()); })},
        {"flatten", single(flattenOp)},
        {"flip", single(flipOp)},
        {"moveaxis", single(moveAxisOp)},
        {"movedim", single(moveAxisOp)},
        {"mT", single([](const Call& c) { return withAxesSwapped(c.self(), -2, -1); })},
        {"numpy_T", single(reversedAxesOp)},
        {"permute", single([](const Call& c) { return transpose(c.self(), c.integers("dims")); })},
        {"pixel_shuffle", single(pixelShuffleOp)},
        {"pixel_unshuffle", single(pixelUnshuffleOp)},
        {"ravel", single(flattenOp)},
        {"repeat", single([](const Call& c) { return tiled(c.self(), c.integers("repeats")); })},
        {"reshape", reshapingTo("shape")},
        {"roll", single(rollOp)},
        {"split", splitOp},
        {"split_with_sizes", splitOp},
        {"squeeze", single(squeezeOp)},
        {"stack", single([](const Call& c) { return stack(c.tensors("tensors"), c.integer("dim", 0)); })},
        {"swapaxes", swappingAxes("axis0", "axis1")},
        {"swapdims", swappingAxes("dim0", "dim1")},
        {"t", single(reversedAxesOp)},
        {"tile", single([](const Call& c) { return tiled(c.self(), c.integers("dims")); })},
        {"transpose", swappingAxes("dim0", "dim1")},
        {"unbind", [](const Call& c) { return unstack(c.self(), c.integer("dim", 0)); }},
        {"unflatten", single(unflattenOp)},
        {"unsqueeze", single([](const Call& c) { return expandDims(c.self(), c.integer("dim")); })},
        {"view", reshapingTo("size")},
    };
    for (const char* name : {"reshape_as", "view_as"})
        kernels[name] = single([](const Call& c) { return reshape(c.self(), c.tensor("other").shape()); });
    for (const char* name : {"alias", "clone", "contiguous", "detach", "lift_fresh", "lift_fresh_copy",
                             "positive", "resolve_conj", "resolve_neg"})
        kernels[name] = single(&Call::self);
    return kernels;
}

} // namespace tensorscope::exported
