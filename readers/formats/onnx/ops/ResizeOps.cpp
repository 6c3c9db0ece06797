#include "model/core/Limits.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Resample.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/onnx/ops/Foresight.h"
#include "readers/formats/onnx/ops/Types.h"

#include <algorithm>
#include <cmath>

namespace tensorscope::onnx {
namespace {

using namespace inference;

enum class Transform { HalfPixel, Symmetric, PyTorch, Corners, Asymmetric, ForNearest, Crop };

/// What becomes of one axis.
struct Stretch {
    int axis = 0;
    std::int64_t from = 0;
    std::int64_t to = 0;
    float scale = 1;
    /// The part that Crop takes, from 0 to 1.
    float start = 0;
    float end = 1;
};

Transform transformOf(const Call& call)
{
    if (call.op.opset < 11)
        return Transform::Asymmetric;
    return call.attributes.choice<Transform>("coordinate_transformation_mode",
                                             {{"half_pixel", Transform::HalfPixel},
                                              {"half_pixel_symmetric", Transform::Symmetric},
                                              {"pytorch_half_pixel", Transform::PyTorch},
                                              {"align_corners", Transform::Corners},
                                              {"asymmetric", Transform::Asymmetric},
                                              {"tf_half_pixel_for_nn", Transform::ForNearest},
                                              {"tf_crop_and_resize", Transform::Crop}});
}

Filter filterOf(const Call& call, const Stretch& stretch)
{
    using Kind = Filter::Kind;
    using Rounding = Filter::Rounding;
    const Arguments& attributes = call.attributes;
    Filter filter{.kind = attributes.choice<Kind>("mode", {{"nearest", Kind::Nearest},
                                                           {"linear", Kind::Linear},
                                                           {"bilinear", Kind::Linear},
                                                           {"cubic", Kind::Cubic}}),
                  .rounding =
                      attributes.choice<Rounding>("nearest_mode", {{"round_prefer_floor", Rounding::HalfDown},
                                                                   {"round_prefer_ceil", Rounding::HalfUp},
                                                                   {"floor", Rounding::Down},
                                                                   {"ceil", Rounding::Up}}),
                  .cubicCoefficient = attributes.number("cubic_coeff_a", -0.75),
                  .width = attributes.flag("antialias") ? 1. / stretch.scale : 1,
                  .excludesOutside = attributes.flag("exclude_outside")};
    // The old opsets do not say. This is what ONNX Runtime does.
    if (call.op.opset < 11)
        filter.rounding = stretch.scale < 1 ? Rounding::Up : Rounding::Down;
    return filter;
}

/// An empty tensor stands for an absent one.
std::optional<Array> ifNotEmpty(const std::optional<Array>& list)
{
    return list && sizeProduct(list->shape()) != 0 ? list : std::nullopt;
}

std::vector<float> floatsIn(const Array& list, std::size_t count)
{
    const Array floats = cast(list, DType::Float32);
    const std::span<const float> values = floats.values<float>();
    requireFit(values.size() == count, list.shape(), {std::int64_t(count)});
    return {values.begin(), values.end()};
}

void stretchByScales(std::vector<Stretch>& stretches, const Array& list)
{
    const std::vector<float> scales = floatsIn(list, stretches.size());
    for (std::size_t index = 0; index < scales.size(); ++index) {
        Stretch& stretch = stretches[index];
        stretch.scale = scales[index];
        const float size = std::floor(stretch.scale * float(stretch.from));
        if (!(stretch.scale > 0 && std::abs(size) <= float(limits::elements)))
            throw Error(Text::tr("%1 is no scale").arg(stretch.scale));
        stretch.to = stretch.scale == 1 || stretch.from == unknownSize ? stretch.from : std::int64_t(size);
    }
}

void stretchToSizes(const Call& call, std::vector<Stretch>& stretches, const Array& list)
{
    const Shape sizes = sizesOf(call, list);
    requireFit(sizes.size() == stretches.size(), list.shape(), {std::ssize(stretches)});
    const int policy = call.attributes.choice<int>("keep_aspect_ratio_policy",
                                                   {{"stretch", 0}, {"not_larger", -1}, {"not_smaller", 1}});
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        Stretch& stretch = stretches[index];
        stretch.to = sizes[index];
        stretch.scale = stretch.from > 0 ? float(stretch.to) / float(stretch.from) : 1;
        if (policy != 0 && (stretch.from == unknownSize || stretch.to == unknownSize))
            throw Error(Text::tr("it depends on values that are not known"));
    }
    if (policy == 0)
        return;
    const auto [least, most] = std::ranges::minmax(stretches, {}, &Stretch::scale);
    for (Stretch& stretch : stretches) {
        stretch.scale = policy < 0 ? least.scale : most.scale;
        stretch.to = Array::scalar(std::round(stretch.scale * float(stretch.from))).integer();
    }
}

std::vector<Stretch> stretchesOf(const Call& call, Transform transform)
{
    const Array& x = call[0];
    std::vector<Stretch> stretches;
    for (const std::int64_t axis :
         call.attributes.has("axes") ? call.attributes.integers("axes") : axesInOrder(x.rank()))
        stretches.push_back({.axis = x.axis(axis), .from = x.sizeOf(axis)});

    const std::optional<Array> sizes = ifNotEmpty(call.optional(3));
    const std::optional<Array> scales =
        ifNotEmpty(call.op.opset < 11 ? call.setting(1, "scales", 9, DType::Float32) : call.optional(2));
    if (stretches.empty() || sizes.has_value() == scales.has_value())
        throw Error(Text::tr("it takes either scales or sizes"));
    // The specification shrinks the result with the part that is cropped, and ONNX's own runtimes do not.
    if (scales && transform == Transform::Crop)
        throw Error(Text::tr("runtimes disagree on tf_crop_and_resize by scales"));
    if (scales) {
        call.attributes.ignore("keep_aspect_ratio_policy");
        stretchByScales(stretches, *scales);
    } else {
        stretchToSizes(call, stretches, *sizes);
    }

    if (transform == Transform::Crop && !x.isOutline()) {
        const std::vector<float> bounds = floatsIn(call[1], 2 * stretches.size());
        for (std::size_t index = 0; index < stretches.size(); ++index) {
            stretches[index].start = bounds[index];
            stretches[index].end = bounds[stretches.size() + index];
        }
    }
    return stretches;
}

std::vector<float> placesFor(const Stretch& stretch, Transform transform)
{
    const float exactSize = stretch.scale * float(stretch.from);
    const bool joinsCorners = transform == Transform::Corners || transform == Transform::Crop;
    // ONNX's reference goes by the size before it is rounded, and ONNX Runtime by the one after.
    if (joinsCorners && std::abs(exactSize - float(stretch.to)) > 1e-6F * exactSize)
        throw Error(Text::tr("runtimes disagree on align_corners where a scale gives no whole size"));

    Alignment alignment = joinsCorners ? Alignment::Corners : Alignment::Edges;
    if (transform == Transform::Asymmetric || (transform == Transform::PyTorch && stretch.to == 1))
        alignment = Alignment::Origin;
    std::vector<float> places = samplePlaces(stretch.from, stretch.to, stretch.scale, alignment);
    const auto last = float(stretch.from - 1);
    for (float& place : places) {
        if (transform == Transform::Symmetric)
            place += float(stretch.from) / 2 * (1 - float(stretch.to) / exactSize);
        else if (transform == Transform::ForNearest)
            place += 0.5F;
        else if (transform == Transform::Crop)
            place =
                stretch.start * last + (stretch.end - stretch.start) * (stretch.to > 1 ? place : last / 2);
    }
    return places;
}

Array resizeOp(const Call& call)
{
    const Array& x = call[0];
    const Transform transform = transformOf(call);
    const double extrapolated = call.attributes.number("extrapolation_value", 0);
    const bool blends = filterOf(call, {}).kind != Filter::Kind::Nearest;

    Array result = blends ? cast(x, fullPrecision(x.dtype())) : x;
    Array isInside = Array::scalar(1, DType::Bool);
    for (const Stretch& stretch : stretchesOf(call, transform)) {
        if (x.isOutline()) {
            Shape shape = result.shape();
            shape[stretch.axis] = stretch.to;
            result = Array::outline(shape);
        } else if (stretch.scale != 1 || stretch.to != stretch.from || transform == Transform::Crop) {
            std::vector<float> places = placesFor(stretch, transform);
            Integers inside;
            for (float& place : transform == Transform::Crop ? std::span(places) : std::span<float>()) {
                inside.push_back(place >= 0 && place <= float(stretch.from - 1));
                place = inside.back() != 0 ? place : 0;
            }
            result = resample(result, stretch.axis, places, filterOf(call, stretch));
            if (!inside.empty())
                isInside = apply(Binary::And, isInside,
                                 alongAxes(Array::ofIntegers(inside), result, {stretch.axis}));
        }
    }
    if (transform == Transform::Crop)
        result = select(isInside, result, scalarFor(result, extrapolated));
    return result.dtype() == x.dtype() ? result : saturatedTo(result, x.dtype());
}

} // namespace

Kernels resizeOps()
{
    return {{"Resize", single(resizeOp)}, {"Upsample", single(resizeOp)}};
}

} // namespace tensorscope::onnx
