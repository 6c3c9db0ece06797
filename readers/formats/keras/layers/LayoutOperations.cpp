#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Operations.h"

#include <numeric>

namespace tensorscope::keras {
namespace {

using namespace inference;

std::int64_t axisOf(const Invocation& call)
{
    const Integers axes = call.integers("axis");
    if (axes.size() > 1)
        throw call.options().unsupported("axis");
    return axes.empty() ? 0 : axes.front();
}

Arrays listedOperands(const Invocation& call)
{
    const QVariant list = call.options().value("x");
    return operandsAlike(call, isList(list) ? list.toList() : QVariantList{list});
}

Arrays splitting(Invocation& call)
{
    call.options().ignore("num");
    const Array x = call.array("x");
    const QVariant parts = call.options().value("parts");
    Integers sizes = call.integers("parts");
    if (!isList(parts) && call.array("parts").rank() == 0)
        return splitEvenly(x, axisOf(call), sizes.front());
    // Keras 3 gives the places to cut at.
    if (!isOfTensorFlow(call)) {
        std::adjacent_difference(sizes.begin(), sizes.end(), sizes.begin());
        if (std::ranges::any_of(sizes, [](std::int64_t size) { return size < 0; }))
            throw unsupportedUse(Text::tr("a split at places that do not rise"));
        sizes.push_back(-1);
    }
    return split(x, axisOf(call), sizes);
}

Arrays unstacking(Invocation& call)
{
    call.options().ignore("num");
    return unstack(call.array("x"), axisOf(call));
}

Subscript subscriptFrom(const Invocation& call, const QVariant& item)
{
    if (!item.isValid())
        return {.kind = Subscript::Kind::NewAxis};
    const Arguments range(item.toMap());
    if (range.text("class_name") == "__ellipsis__")
        return {.kind = Subscript::Kind::Ellipsis};
    if (isWholeNumber(item))
        return {.kind = Subscript::Kind::Single, .start = call.arrayFrom(item).integer()};
    if (!range.values().contains("start"))
        throw unsupportedUse(Text::tr("indexing by a tensor or a list"));

    const auto bound = [&](const char* name) {
        return range.has(name) ? std::optional(call.arrayFrom(range.value(name)).integer()) : std::nullopt;
    };
    return {.start = bound("start"), .stop = bound("stop"), .step = bound("step").value_or(1)};
}

Arrays indexing(Invocation& call)
{
    const QVariant index = call.options().value("key");
    std::vector<Subscript> subscripts;
    for (const QVariant& item : isList(index) ? index.toList() : QVariantList{index})
        subscripts.push_back(subscriptFrom(call, item));
    return {subscript(call.array("x"), subscripts)};
}

Arrays transposition(Invocation& call)
{
    call.options().ignore("conjugate");
    const Array x = call.array("x");
    Integers axes = axesOrAll(call, x);
    if (!call.options().has("axis"))
        std::ranges::reverse(axes);
    return {transpose(x, axes)};
}

/// Each axis is one of the result.
Arrays expansion(Invocation& call)
{
    Array x = call.array("x");
    Integers axes = call.integers("axis");
    const Array result = Array::outline(Shape(x.rank() + axes.size(), unknownSize));
    for (std::int64_t& axis : axes)
        axis = result.axis(axis);
    std::ranges::sort(axes);
    for (const std::int64_t axis : axes)
        x = expandDims(x, axis);
    return {x};
}

Arrays padding(Invocation& call)
{
    const Arguments& options = call.options();
    const auto mode = options.choice<PadMode>(
        "mode",
        {{"constant", PadMode::Constant}, {"reflect", PadMode::Reflect}, {"symmetric", PadMode::Symmetric}});
    const Arrays both =
        operandsAlike(call, {options.value("x"),
                             options.has("constant_values") ? options.value("constant_values") : false});
    const Integers sizes = call.integers("paddings");
    // One size or one pair serves every axis.
    std::vector<Margin> margins;
    if (sizes.size() == 1 || sizes.size() == 2)
        margins.assign(both[0].rank(), {sizes.front(), sizes.back()});
    for (std::size_t index = 0; sizes.size() > 2 && index + 1 < sizes.size(); index += 2)
        margins.push_back({sizes[index], sizes[index + 1]});
    return {pad(call.array("x"), margins, mode, both[1])};
}

/// The shorter of the shape and the counts gains ones in front.
Arrays tiling(Invocation& call)
{
    Array x = call.array("x");
    Integers counts = call.integers("repeats");
    while (x.rank() < std::ssize(counts))
        x = expandDims(x, 0);
    counts.insert(counts.begin(), x.rank() - counts.size(), 1);
    return {tile(x, counts)};
}

Arrays conversion(Invocation& call)
{
    // A hint never converts a tensor, and how one is stored does not change its values.
    call.options().ignore("dtype_hint preferred_dtype sparse ragged");
    const Array x = call.array("x");
    return {cast(x, call.options().dtype("dtype").value_or(x.dtype()))};
}

/// A conversion that changes nothing gives the very tensor, with its mask.
Arrays maskAfterConversion(Invocation& call)
{
    const DType dtype = call.array("x").dtype();
    if (call.options().dtype("dtype").value_or(dtype) != dtype)
        return {};
    return {call.maskOn(call.options().value("x")).value_or(noMask())};
}

template <int number>
Arrays filling(Invocation& call)
{
    call.options().ignore("optimize");
    const Array x = call.array("x");
    return {filledLike(x, number, call.options().dtype("dtype").value_or(x.dtype()))};
}

Arrays shapeOperation(Invocation& call)
{
    return {cast(shapeAsArray(call.array("x")), call.options().dtype("out_type").value_or(DType::Int32))};
}

} // namespace

OperationEntries layoutOperations()
{
    using Call = Invocation&;
    return {
        {"BroadcastTo broadcast_to", "x",
         [](Call call) { return Arrays{broadcastTo(call.array("x"), call.integers("shape"))}; }},
        {"Cast ConvertToTensor cast convert_to_tensor", "x", conversion, maskAfterConversion},
        {"Concatenate concat", "x|xs",
         [](Call call) { return Arrays{concatenate(listedOperands(call), axisOf(call))}; }},
        {"ExpandDims expand_dims", "x axis|dim", expansion},
        {"GetItem __operators__.getitem", "x key|slice_spec", indexing},
        {"OnesLike ones_like", "x", filling<1>},
        {"Pad pad", "x constant_values paddings|pad_width", padding},
        {"Reshape reshape", "x shape|newshape",
         [](Call call) { return Arrays{reshape(call.array("x"), call.integers("shape"))}; }},
        {"Split split", "x parts|indices_or_sections|num_or_size_splits", splitting},
        {"Squeeze squeeze", "x axis|squeeze_dims",
         [](Call call) { return Arrays{squeeze(call.array("x"), call.integers("axis"))}; }},
        {"Stack stack", "x|xs", [](Call call) { return Arrays{stack(listedOperands(call), axisOf(call))}; }},
        {"StopGradient identity stop_gradient", "x", [](Call call) { return Arrays{call.array("x")}; }},
        {"Tile tile", "x repeats|multiples", tiling},
        {"Transpose transpose", "x axis|axes|perm", transposition},
        {"Unstack unstack", "x", unstacking},
        {"ZerosLike zeros_like", "x", filling<0>},
        {"image.transpose", "x", [](Call call) { return Arrays{moveAxis(call.array("x"), -3, -2)}; }},
        {"shape", "x", shapeOperation},
    };
}

} // namespace tensorscope::keras
