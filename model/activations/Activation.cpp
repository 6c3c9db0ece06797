#include "model/activations/Activation.h"

#include "model/inference/Reductions.h"
#include "model/tensor/Sources.h"

#include <cmath>

namespace tensorscope {
namespace {

using enum AxisMeaning;

/// Where a batch of pictures has its axes.
struct PictureAxes {
    int channels;
    int height;
};

bool isAttention(const QString& layer, const Node& node, const Shape& shape)
{
    const bool isSquare = shape.size() == 4 && shape[2] == shape[3];
    return isSquare
        && (layer.endsWith(attentionSuffix) || node.type.contains(u"softmax", Qt::CaseInsensitive));
}

/// The axes that count a text's tokens. A size can equal the text's length by chance, so those that the graph
/// leaves open are trusted first.
std::vector<std::size_t> tokenAxesOf(const Shape& shape, const Node& node, std::int64_t batch,
                                     std::int64_t length)
{
    std::vector<std::size_t> axes;
    std::vector<std::size_t> open;
    for (std::size_t axis = shape.size() > 1 && shape[0] == batch ? 1 : 0; axis < shape.size(); ++axis) {
        if (shape[axis] != length)
            continue;
        axes.push_back(axis);
        if (node.shape && node.shape->size() == shape.size() && (*node.shape)[axis] == unknownSize)
            open.push_back(axis);
    }
    if (!open.empty() && open.size() <= 2)
        return open;
    if (axes.size() == 2 && shape.size() == 3)
        return {axes.front()};
    // A sequence's last axis holds its features, so by itself it is no sign of tokens.
    return axes.size() == 1 && (axes.front() + 1 < shape.size() || shape.size() > 3)
             ? axes
             : std::vector<std::size_t>();
}

AxisLabels sequenceLabels(const Shape& shape, const Node& node, const ModelRun& run)
{
    const std::int64_t length = run.input().shape().back();
    const std::int64_t batch = run.input().size() / length;
    const std::vector<std::size_t> tokenAxes = tokenAxesOf(shape, node, batch, length);
    if (tokenAxes.empty())
        return {};

    AxisLabels labels(shape.size());
    labels[tokenAxes.back()] = {Key, run.tokens()};
    labels[tokenAxes.front()] = {tokenAxes.size() == 1 ? Token : Query, run.tokens()};
    std::vector<AxisLabel*> rest;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const bool hasBatch = std::ranges::count(labels, Batch, &AxisLabel::meaning) > 0;
        if (labels[axis].meaning == Unknown && !hasBatch && shape[axis] == batch)
            labels[axis].meaning = Batch;
        else if (labels[axis].meaning == Unknown)
            rest.push_back(&labels[axis]);
    }
    if (!rest.empty())
        rest.front()->meaning = Head;
    if (!rest.empty() && tokenAxes.size() == 1)
        rest.back()->meaning = Feature;
    return labels;
}

std::optional<PictureAxes> pictureAxesOf(const Shape& input)
{
    const auto isChannelCount = [](std::int64_t size) { return size == 1 || size == 3 || size == 4; };
    if (input.size() != 4 || (!isChannelCount(input[1]) && !isChannelCount(input[3])))
        return std::nullopt;
    return isChannelCount(input[3]) ? PictureAxes{3, 1} : PictureAxes{1, 2};
}

/// A feature map has the input's order of axes, and its proportions but for rounding and borders.
AxisLabels featureMapLabels(const Shape& shape, const Shape& input, PictureAxes axes)
{
    constexpr double mostStretch = 1.5;
    if (shape.size() != 4 || shape[axes.height] < 2 || shape[axes.height + 1] < 2)
        return {};
    const auto aspectOf = [&](const Shape& of) {
        return double(of[axes.height + 1]) / double(of[axes.height]);
    };
    if (std::abs(std::log(aspectOf(shape) / aspectOf(input))) > std::log(mostStretch))
        return {};
    AxisLabels labels(4, {Batch});
    labels[axes.channels].meaning = Channel;
    labels[axes.height].meaning = Height;
    labels[axes.height + 1].meaning = Width;
    return labels;
}

/// A vision transformer's tokens are the class token, and then the patches row by row.
std::optional<Activation> onPatches(Activation tokens, const Shape& input, PictureAxes axes)
{
    const Shape shape = tokens.tensor.shape();
    const bool isAttention = shape.size() == 4;
    const std::int64_t patches = shape[isAttention ? 3 : 1] - 1;
    const std::int64_t rows = std::llround(
        std::sqrt(double(patches) * double(input[axes.height]) / double(input[axes.height + 1])));
    if (rows < 2 || patches % rows != 0)
        return std::nullopt;
    if (isAttention) {
        tokens.tensor =
            reshaped(sliced(tokens.tensor, ":,:,0,1:"), {shape[0], shape[1], rows, patches / rows});
        tokens.labels = {{Batch}, {Head}, {Height}, {Width}};
    } else {
        tokens.tensor = reshaped(sliced(tokens.tensor, ":,1:"), {shape[0], rows, patches / rows, shape[2]});
        tokens.labels = {{Batch}, {Height}, {Width}, {Channel}};
    }
    return tokens;
}

/// Each picture of the batch, stretched from black to white, as it may have been normalised in any way.
Tensor greyPictures(const Tensor& input, PictureAxes axes, const Task& task)
{
    using namespace inference;
    const Array grey =
        reduce(Reduction::Mean, cast(Array::read(input, task), DType::Float32), {axes.channels});
    Interval range;
    for (const float value : grey.values<float>()) {
        if (std::isfinite(value))
            range.include(value);
    }
    std::vector<std::uint8_t> levels;
    for (const float value : grey.values<float>()) {
        const double fraction = range.fractionOf(value);
        levels.push_back(std::isfinite(fraction) ? std::uint8_t(std::lround(255 * fraction)) : 0);
    }
    return memoryTensor(grey.shape(), std::move(levels));
}

} // namespace

Activation activationFor(const ModelRun& run, const ActivationSpec& spec, const Task& task)
{
    const Graph& graph = run.graph();
    const QString layer = spec.layer.isEmpty() ? firstTellingLayer(graph, layerValuesOf(graph)) : spec.layer;
    const FittedInput input = run.fittedFor(layer);
    Activation output{layer, inference::activationOf(graph, layer, input.tensor, input.feeds, task)};
    output.isFromPicture = input.isFromPicture;

    const Node& node = graph.nodes[graph.find(layer).node];
    const Shape shape = output.tensor.shape();
    const std::optional<PictureAxes> axes = pictureAxesOf(input.tensor.shape());
    if (isAttention(layer, node, shape) && (graph.transformer || !axes)) {
        const QStringList tokens = run.tokens().size() == shape[3] ? run.tokens() : QStringList();
        output.labels = {{Batch}, {Head}, {Query, tokens}, {Key, tokens}};
    } else if (looksLikeTokenIds(run.input())) {
        output.labels = sequenceLabels(shape, node, run);
    } else if (axes && graph.transformer && shape.size() == 3) {
        output.labels = {{Batch}, {Token}, {Feature}};
    } else if (axes) {
        output.labels = featureMapLabels(shape, input.tensor.shape(), *axes);
    }
    if (!axes || output.labels.empty())
        return output;

    const bool isFeatureMap = output.labels[axes->height].meaning == Height;
    const std::optional<Activation> placed =
        isFeatureMap ? output : onPatches(output, input.tensor.shape(), *axes);
    if (placed && spec.overlaysInput) {
        output = *placed;
        output.underlay = greyPictures(input.tensor, *axes, task);
    }
    output.canOverlay = placed.has_value();
    return output;
}

} // namespace tensorscope
