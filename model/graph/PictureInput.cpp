#include "model/graph/Activations.h"
#include "model/graph/PicturePreparation.h"
#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Resize.h"
#include "model/inference/ShapeOperations.h"

#include <cmath>

namespace tensorscope::inference {
namespace {

/// How an input lays out one picture. Unknown sizes stay the picture's own.
struct PictureLayout {
    std::int64_t height = unknownSize;
    std::int64_t width = unknownSize;
    std::int64_t channels = unknownSize;
    bool isChannelsFirst = false;
    /// The shape of the batch, where it is not simply [1, H, W, C] or [1, C, H, W].
    enum class Form { Batch, Unbatched, NoChannels, Flat } form = Form::Batch;
};

bool isChannelCount(std::int64_t size)
{
    return size == 1 || size == 3 || size == 4;
}

/// MNIST's [?, 784] and CIFAR's [?, 3072] are square pictures in a row.
std::optional<PictureLayout> flatLayout(std::int64_t size)
{
    constexpr std::int64_t smallestSide = 8;
    for (const std::int64_t channels : {1, 3}) {
        const std::int64_t side = size > 0 ? std::llround(std::sqrt(double(size) / double(channels))) : 0;
        if (side >= smallestSide && side * side * channels == size)
            return PictureLayout{side, side, channels, false, PictureLayout::Form::Flat};
    }
    return std::nullopt;
}

std::optional<PictureLayout> layoutOf(const Shape& shape)
{
    using Form = PictureLayout::Form;
    if (shape.size() == 2)
        return flatLayout(shape[1]);
    if (shape.size() == 3) {
        if (shape[0] > 1 && isChannelCount(shape[2]))
            return PictureLayout{shape[0], shape[1], shape[2], false, Form::Unbatched};
        if (shape[0] == unknownSize && shape[1] == unknownSize && shape[2] == 3)
            return PictureLayout{unknownSize, unknownSize, 3, false, Form::Unbatched};
        if (shape[0] == 3)
            return PictureLayout{shape[1], shape[2], 3, true, Form::Unbatched};
        return PictureLayout{shape[1], shape[2], 1, false, Form::NoChannels};
    }
    if (shape.size() != 4)
        return std::nullopt;
    if (!isChannelCount(shape[3]) && isChannelCount(shape[1]))
        return PictureLayout{shape[2], shape[3], shape[1], true};
    if (isChannelCount(shape[3]) || shape[3] == unknownSize)
        return PictureLayout{shape[1], shape[2], shape[3]};
    return std::nullopt;
}

/// From grey or RGB, with or without alpha. Grey is ITU-R 601 luma, as in Pillow and TensorFlow.
Array withChannels(const Array& picture, std::int64_t wanted)
{
    const std::int64_t given = picture.sizeOf(-1);
    if (wanted == given || wanted == unknownSize)
        return picture;
    Array colour = take(picture, Array::ofIntegers(given < 3 ? Integers{0, 0, 0} : Integers{0, 1, 2}), -1);
    if (wanted == 1)
        return contract(colour, Array({3, 1}, {0.299F, 0.587F, 0.114F}));
    if (wanted == 3)
        return colour;
    const Array alpha = given == 2 ? slice(picture, -1, 1, 1)
                                   : broadcastTo(Array::scalar(255), slice(picture, -1, 0, 1).shape());
    return concatenate({colour, alpha}, -1);
}

Array scaledPicture(const Array& picture, PictureScaling scaling, const PicturePreparation* preparation)
{
    if (scaling == PictureScaling::Automatic && preparation)
        return preparation->normalized(picture);
    if (scaling == PictureScaling::Automatic || scaling == PictureScaling::ZeroToOne)
        return picture / 255;
    if (scaling == PictureScaling::MinusOneToOne)
        return picture / 127.5 - Array::scalar(1);
    return picture;
}

} // namespace

bool fitsAsItIs(const Tensor& tensor, const Input& input)
{
    if (!input.shape || input.shape->size() != 3 || !shapesAgree(tensor.shape(), *input.shape))
        return false;
    return isInteger(input.dtype) || layoutOf(*input.shape)->form == PictureLayout::Form::NoChannels;
}

Tensor fitPicture(const Tensor& picture, const Input& input, PictureScaling scaling,
                  const PicturePreparation* preparation)
{
    if (picture.rank() != 3 || picture.size() == 0 || picture.shape()[2] > 4)
        throw Error(Text::tr("the shape %1 is not that of a picture").arg(shapeText(picture.shape())));
    const std::optional<PictureLayout> layout = input.shape ? layoutOf(*input.shape) : PictureLayout();
    if (!layout)
        throw Error(Text::tr("the input \"%1\" takes the shape %2, which is not that of a picture")
                        .arg(input.name, shapeText(*input.shape)));

    Array pixels = withChannels(cast(Array::read(picture), DType::Float32), layout->channels);
    if (preparation && preparation->refusal.isEmpty())
        pixels = preparation->framed(pixels);
    else if (preparation && scaling == PictureScaling::Automatic)
        throw Error(Text::tr("%1; say what its values become with --scaling").arg(preparation->refusal));
    if (layout->height != unknownSize)
        pixels = resize(pixels, 0, layout->height, Sampling::Antialiased);
    if (layout->width != unknownSize)
        pixels = resize(pixels, 1, layout->width, Sampling::Antialiased);
    pixels =
        isInteger(input.dtype) ? apply(Unary::Round, pixels) : scaledPicture(pixels, scaling, preparation);

    if (layout->isChannelsFirst)
        pixels = moveAxis(pixels, 2, 0);
    switch (layout->form) {
    case PictureLayout::Form::Unbatched:
        return pixels.toTensor();
    case PictureLayout::Form::NoChannels:
        return expandDims(squeeze(pixels, {2}), 0).toTensor();
    case PictureLayout::Form::Flat:
        return reshape(pixels, {1, -1}).toTensor();
    default:
        return expandDims(pixels, 0).toTensor();
    }
}

} // namespace tensorscope::inference
