#include "model/graph/Transformer.h"

#include "model/graph/Evaluation.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tensorscope {
namespace {

using inference::Array;

Array firstSequenceOf(const Tensor& ids, const Task& task)
{
    if (ids.rank() < 1 || ids.rank() > 2 || ids.size() == 0 || !isInteger(ids.dtype()))
        throw Error(Text::tr("token ids are integers of the shape [batch, length], and not %1 %2")
                        .arg(dtypeName(ids.dtype()), shapeText(ids.shape())));
    const Array batch = reshape(Array::read(ids, task), {-1, ids.shape().back()});
    return cast(slice(batch, 0, 0, 1), DType::Int64);
}

std::vector<LikelyToken> likeliestOf(std::span<const float> probabilities, int count)
{
    std::vector<std::int64_t> ids(probabilities.size());
    std::iota(ids.begin(), ids.end(), 0);
    const auto kept = std::clamp<std::int64_t>(count, 0, std::ssize(ids));
    // A NaN has no place in an order, so it comes last.
    std::ranges::partial_sort(ids, ids.begin() + kept, {}, [&](std::int64_t id) {
        return std::pair(std::isnan(probabilities[id]) ? 1.F : -probabilities[id], id);
    });

    std::vector<LikelyToken> tokens;
    for (const std::int64_t id : std::span(ids).first(kept))
        tokens.push_back({id, probabilities[id]});
    return tokens;
}

} // namespace

std::vector<std::vector<LikelyToken>> likeliestTokens(const Graph& graph, const Tensor& ids,
                                                      std::int64_t position, int count, const Task& task)
{
    if (!graph.refusal.isEmpty())
        throw Error(graph.refusal);
    if (!graph.transformer || graph.transformer->logits.isEmpty())
        throw Error(Text::tr("it has no head that predicts tokens"));
    const Transformer& model = *graph.transformer;
    const Array sequence = firstSequenceOf(ids, task);
    const std::int64_t length = sequence.sizeOf(1);
    if (position < -length || position >= length)
        throw Error(Text::tr("there is no position %1 among %2 tokens").arg(position).arg(length));

    std::vector<Port> outputs;
    outputs.reserve(model.blocks.size());
    for (const Transformer::Block& block : model.blocks)
        outputs.push_back(graph.find(block.output));
    inference::Arrays states(outputs.size());
    const inference::FedValues input{{graph.find(model.input).node, sequence}};
    inference::evaluateEach(graph, outputs, input, task, [&](std::size_t block, const Result<Array>& output) {
        if (!output)
            throw Error(output.error());
        states[block] = slice(*output, 1, position < 0 ? position + length : position, 1);
    });

    // The head takes each token by itself, so the blocks' states pass for one text, and it is read once.
    const inference::FedValues fed{{outputs.back().node, concatenate(states, 1)}};
    const Array probabilities =
        softmax(inference::evaluate(graph, graph.find(model.logits), fed, task.quiet()));
    const std::int64_t vocabulary = probabilities.sizeOf(-1);
    std::vector<std::vector<LikelyToken>> tokens;
    tokens.reserve(states.size());
    for (std::int64_t block = 0; block < std::ssize(states); ++block)
        tokens.push_back(
            likeliestOf(probabilities.values<float>().subspan(block * vocabulary, vocabulary), count));
    return tokens;
}

} // namespace tensorscope
