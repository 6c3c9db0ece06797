#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/Resize.h"
#include "model/inference/Windows.h"
#include "readers/formats/keras/layers/Rules.h"

// Layers over one, two or three spatial axes.
namespace tensorscope::keras {
namespace {

using namespace inference;

/// A layer's input, with the places of its axes.
struct Spatial {
    explicit Spatial(const Invocation& call)
        : x(call.input())
        , isChannelsFirst(hasChannelsFirst(call.options()))
        , axes(x.rank() - 2)
    {
        if (axes < 1)
            throw Error(Text::tr("the shape %1 has no spatial axis").arg(shapeText(x.shape())));
    }

    int axis(int index) const { return index + (isChannelsFirst ? 2 : 1); }
    std::int64_t size(int index) const { return x.sizeOf(axis(index)); }
    int channelAxis() const { return isChannelsFirst ? 1 : -1; }

    Array x;
    bool isChannelsFirst;
    int axes;
};

Window windowOf(const Invocation& call, const Spatial& input)
{
    const auto padding = call.options().choice<Padding>(
        "padding", {{"valid", Padding::Valid}, {"same", Padding::Same}, {"causal", Padding::Causal}});
    return {.strides = call.options().integers("strides", input.axes, 1),
            .dilations = call.options().integers("dilation_rate", input.axes, 1),
            .padding = padding,
            .isChannelsFirst = input.isChannelsFirst};
}

Array takeKernel(Invocation& call, const Spatial& input)
{
    // The kernel's shape says all this. The later names are those of Keras 1.
    call.options().ignore("filters kernel_size groups depth_multiplier rank nb_filter nb_row nb_col "
                          "filter_length kernel_dim1 kernel_dim2 kernel_dim3");
    Array kernel = call.takeWeight();
    // Keras 1 stores a 1D kernel as a 2D one, and a channels-first one as [out, in, window…].
    if (input.axes == 1 && kernel.rank() == 4)
        kernel = squeeze(kernel, {1});
    if (call.options().text("dim_ordering") == "th")
        kernel = moveAxis(moveAxis(kernel, 1, -1), 0, -1);
    if (call.dialect().isTheano)
        kernel = subscript(kernel, std::vector<Subscript>(input.axes, {.step = -1}));
    return kernel;
}

Arrays convolution(Invocation& call)
{
    const Spatial input(call);
    const Array result = convolve(input.x, takeKernel(call, input), windowOf(call, input), call.task());
    return {biasAndActivate(call, result, input.channelAxis())};
}

Arrays depthwiseConvolution(Invocation& call)
{
    const Spatial input(call);
    Array result = convolveDepthwise(input.x, takeKernel(call, input), windowOf(call, input), call.task());
    if (call.layer().type.startsWith("Separable"))
        result = convolve(result, call.takeWeight(), {.isChannelsFirst = input.isChannelsFirst}, call.task());
    return {biasAndActivate(call, result, input.channelAxis())};
}

Arrays transposedConvolution(Invocation& call)
{
    const Spatial input(call);
    const Window window = windowOf(call, input);
    const Array kernel = takeKernel(call, input);
    const bool isSame = window.padding == Padding::Same;
    Shape sizes;
    for (int index = 0; index < input.axes; ++index) {
        const std::int64_t stride = window.strides[index];
        const std::int64_t span = sizeProduct(kernel.sizeOf(index) - 1, window.dilations[index]) + 1;
        std::int64_t beyond = isSame ? 0 : std::max<std::int64_t>(span - stride, 0);
        if (call.options().has("output_padding"))
            beyond = (isSame ? span % 2 : span) - stride
                   + call.options().integers("output_padding", input.axes)[index];
        sizes.push_back(sizeSum(sizeProduct(input.size(index), stride), beyond));
    }
    return {biasAndActivate(call, convolveTransposed(input.x, kernel, window, sizes, call.task()),
                            input.channelAxis())};
}

Arrays pooling(Invocation& call)
{
    const Spatial input(call);
    const Shape size = call.options().integers("pool_size", input.axes, 2);
    Window window = windowOf(call, input);
    if (!call.options().has("strides"))
        window.strides = size;
    return {pool(call.layer().type.startsWith("Max") ? Pooling::Max : Pooling::Average, input.x, size, window,
                 call.task())};
}

Arrays globalPooling(Invocation& call)
{
    const Spatial input(call);
    Integers axes;
    for (int index = 0; index < input.axes; ++index)
        axes.push_back(input.axis(index));
    const bool keepsAxes = call.options().flag("keepdims");
    if (call.layer().type.contains("Max"))
        return {reduce(Reduction::Max, input.x, axes, keepsAxes)};
    const bool isKeras3 = call.dialect().isSince(3);
    const Array x = isKeras3 ? cast(input.x, floatType(input.x.dtype())) : input.x;
    const std::optional<Array> mask = input.axes == 1 ? call.mask() : std::nullopt;
    if (!mask)
        return {reduce(Reduction::Mean, x, axes, keepsAxes)};
    // Keras 2 takes a mask of numbers as weights.
    const Array shares =
        cast(expandDims(isKeras3 ? cast(*mask, DType::Bool) : *mask, input.channelAxis()), x.dtype());
    const Array counted = isKeras3 ? select(shares, x, scalarFor(x, 0)) : x * shares;
    return {reduce(Reduction::Sum, counted, axes, keepsAxes)
            / reduce(Reduction::Sum, shares, axes, keepsAxes)};
}

/// The setting is one size for all sides, one for each axis, or two for each.
std::vector<Margin> marginsOf(const Invocation& call, const Spatial& input, const QString& setting)
{
    const bool isPaired = flattened(call.options().value(setting)).size() == 2 * input.axes;
    const int each = isPaired ? 2 : 1;
    const Integers sizes = call.options().integers(setting, each * input.axes);
    std::vector<Margin> margins(input.x.rank());
    for (int index = 0; index < input.axes; ++index)
        margins[input.axis(index)] = {sizes[each * index], sizes[each * index + each - 1]};
    return margins;
}

Arrays zeroPadding(Invocation& call)
{
    const Spatial input(call);
    return {pad(input.x, marginsOf(call, input, "padding"))};
}

Arrays cropping(Invocation& call)
{
    const Spatial input(call);
    std::vector<Subscript> kept;
    for (const Margin& margin : marginsOf(call, input, "cropping"))
        kept.push_back({.start = margin.before,
                        .stop = margin.after == 0 ? std::nullopt : std::optional(-margin.after)});
    return {subscript(input.x, kept)};
}

Array resized(const Invocation& call, const Spatial& input, const Shape& sizes, const QString& byDefault)
{
    const QString method = call.options().text("interpolation", byDefault);
    if (method != "nearest" && method != "bilinear" && !call.isOutline())
        throw call.options().unsupported("interpolation");
    const Sampling smooth = call.options().flag("antialias") ? Sampling::Antialiased : Sampling::Linear;
    const bool isNearest = method == "nearest";
    // TensorFlow interpolates in float32, and had no half-pixel centres while Keras stood alone.
    const Alignment alignment =
        call.dialect().isStandalone && !isNearest ? Alignment::Origin : Alignment::Edges;
    Array x = isNearest ? input.x : cast(input.x, DType::Float32);
    for (int index = int(sizes.size()); index-- > 0;)
        x = resize(x, input.axis(index), sizes[index], isNearest ? Sampling::Nearest : smooth, alignment);
    if (!call.dialect().isSince(3, 6))
        return x;
    return cast(isInteger(input.x.dtype()) ? apply(Unary::Round, x) : x, input.x.dtype());
}

Arrays upSampling(Invocation& call)
{
    const Spatial input(call);
    Shape sizes = call.options().integers("size", input.axes, 2);
    for (int index = 0; index < input.axes; ++index)
        sizes[index] = sizeProduct(input.size(index), sizes[index]);
    return {resized(call, input, sizes, "nearest")};
}

Shape targetSize(const Invocation& call)
{
    return {call.options().integer("height"), call.options().integer("width")};
}

Arrays resizing(Invocation& call)
{
    call.options().ignore("fill_mode fill_value bounding_box_format");
    call.options().ignoreIf("crop_to_aspect_ratio", false);
    call.options().ignoreIf("pad_to_aspect_ratio", false);
    const Array result = resized(call, Spatial(call), targetSize(call), "bilinear");
    return {call.dialect().isSince(3) ? result : call.asComputed(result)};
}

Arrays centerCrop(Invocation& call)
{
    const Spatial input(call);
    const Shape sizes = targetSize(call);
    call.options().ignore("bounding_box_format");
    if (call.isOutline())
        return {resized(call, input, sizes, {})};
    Array x = input.x;
    for (int index = 0; index < 2; ++index) {
        if (input.size(index) < sizes[index])
            throw unsupportedUse(Text::tr("an input that is smaller than the crop"));
        x = slice(x, input.axis(index), (input.size(index) - sizes[index]) / 2, sizes[index]);
    }
    return {call.asComputed(x)};
}

Arrays convolutionalLstmShape(Invocation& call)
{
    const Array sequence = call.arrays("inputs").at(0);
    const Array step = Array::outline(squeeze(slice(sequence, 1, 0, 1), {1}).shape());
    Window window{.strides = call.options().integers("strides", step.rank() - 2, 1),
                  .dilations = call.options().integers("dilation_rate", step.rank() - 2, 1),
                  .padding = call.options().text("padding") == "same" ? Padding::Same : Padding::Valid,
                  .isChannelsFirst = hasChannelsFirst(call.options())};
    const Array gates = convolve(step, call.takeWeight(), window);
    const Array state = splitEvenly(gates, window.isChannelsFirst ? 1 : -1, 4).front();
    Shape shape = state.shape();
    if (call.options().flag("return_sequences"))
        shape.insert(shape.begin() + 1, sequence.sizeOf(1));
    const Array output = Array::outline(shape);
    return call.options().flag("return_state") ? Arrays{output, state, state} : Arrays{output};
}

} // namespace

bool hasChannelsFirst(const Arguments& settings)
{
    // Keras 1 has the second.
    return settings.choice<bool>("data_format", {{"channels_last", false}, {"channels_first", true}})
        || settings.choice<bool>("dim_ordering", {{"tf", false}, {"default", false}, {"th", true}});
}

Rules spatialRules()
{
    const Rules families{
        {"Conv%1D", {.function = convolution, .hasWeights = true}},
        {"Conv%1DTranspose", {.function = transposedConvolution, .hasWeights = true}},
        {"DepthwiseConv%1D", {.function = depthwiseConvolution, .hasWeights = true}},
        {"SeparableConv%1D", {.function = depthwiseConvolution, .hasWeights = true}},
        {"ConvLSTM%1D",
         {.function = convolutionalLstmShape,
          .hasWeights = true,
          .refusal = Text::tr("this type is not supported")}},
        {"MaxPooling%1D", {pooling}},
        {"AveragePooling%1D", {pooling}},
        {"GlobalMaxPooling%1D", {globalPooling}},
        {"GlobalAveragePooling%1D",
         {.function = globalPooling, .parameters = "inputs mask", .readsMask = true}},
        {"ZeroPadding%1D", {zeroPadding}},
        {"Cropping%1D", {cropping}},
        {"UpSampling%1D", {upSampling}},
    };
    Rules rules{{"Resizing", {.function = resizing, .parameters = "inputs|data training"}},
                {"CenterCrop", {.function = centerCrop, .parameters = "inputs|data training"}}};
    for (const auto& [family, rule] : families.asKeyValueRange()) {
        for (const int axes : {1, 2, 3})
            rules.insert(family.arg(axes), rule);
    }
    return rules;
}

} // namespace tensorscope::keras
