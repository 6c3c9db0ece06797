#include "model/inference/SelfAttention.h"

#include "model/core/Parallel.h"
#include "model/inference/MatrixProduct.h"
#include "model/inference/Reductions.h"

#include <algorithm>
#include <cmath>

namespace tensorscope::inference {
namespace {

/// One head of one sequence, with a row for each token.
MatrixView<const float> headMatrix(const Heads& heads, std::int64_t sequence, std::int64_t head)
{
    const AxisSplit tokens(heads.values.shape(), 1);
    const float* const start = heads.values.values<float>().data() + sequence * tokens.size * tokens.inner;
    return {start + heads.layout.first + head * heads.layout.size, tokens.size, heads.layout.size,
            tokens.inner};
}

void requireHeads(const Heads& heads, const Heads& queries)
{
    const Array& x = heads.values;
    const HeadLayout& layout = heads.layout;
    const bool fits = x.rank() >= 3 && x.sizeOf(0) == queries.values.sizeOf(0)
                   && x.sizeOf(1) == queries.values.sizeOf(1)
                   && AxisSplit(x.shape(), 1).inner >= layout.first + layout.count * layout.size
                   && queries.layout.count % layout.count == 0 && queries.layout.size == layout.size;
    requireFit(fits, x.shape(), queries.values.shape());
}

/// The probabilities of some queries, over the keys that any of them sees.
struct AttentionTile {
    std::int64_t sequence;
    std::int64_t head;
    std::int64_t firstQuery;
    std::int64_t firstKey;
    MatrixView<const float> probabilities;
};

/// From the first key that a query sees to the one after its last.
std::pair<std::int64_t, std::int64_t> keysSeenBy(std::int64_t query, std::int64_t length,
                                                 const AttentionRule& rule)
{
    const std::int64_t reach = rule.window.value_or(length);
    return {std::max<std::int64_t>(query + 1 - reach, 0),
            rule.isCausal ? query + 1 : std::min(query + reach, length)};
}

std::vector<float> scaledCopy(MatrixView<const float> matrix, float scale)
{
    std::vector<float> copy(matrix.rows * matrix.columns);
    for (std::int64_t row = 0; row < matrix.rows; ++row) {
        for (std::int64_t column = 0; column < matrix.columns; ++column)
            copy[row * matrix.columns + column] = scale * matrix.values[row * matrix.stride + column];
    }
    return copy;
}

void forEachAttentionTile(const Heads& queries, const Heads& keys, const AttentionRule& rule,
                          const Task& task, const std::function<void(const AttentionTile&)>& use)
{
    constexpr std::int64_t tileRows = 64;
    constexpr float hidden = -std::numeric_limits<float>::infinity();
    const std::int64_t heads = queries.layout.count;
    const std::int64_t length = queries.values.sizeOf(1);
    parallelFor(queries.values.sizeOf(0) * heads, task, [&](std::int64_t job) {
        const std::int64_t sequence = job / heads;
        const std::int64_t head = job % heads;
        const MatrixView<const float> query = headMatrix(queries, sequence, head);
        const MatrixView<const float> key = headMatrix(keys, sequence, head / (heads / keys.layout.count));

        for (std::int64_t first = 0; first < length; first += tileRows) {
            task.throwIfStopped();
            const std::int64_t rows = std::min(tileRows, length - first);
            const std::int64_t firstKey = keysSeenBy(first, length, rule).first;
            const std::int64_t columns = keysSeenBy(first + rows - 1, length, rule).second - firstKey;
            const std::vector<float> scaled = scaledCopy(query.rowsFrom(first, rows), float(rule.scale));
            Buffer<float> scores({rows, columns});
            multiplyMatrices<float>({scaled.data(), rows, query.columns}, key.rowsFrom(firstKey, columns),
                                    {scores.data(), rows, columns}, {.isRightTransposed = true});
            if (rule.cap) {
                for (const auto cap = float(*rule.cap);
                     float& score : std::span(scores.data(), scores.size()))
                    score = cap * std::tanh(score / cap);
            }
            for (std::int64_t row = 0; row < rows; ++row) {
                const auto [begin, end] = keysSeenBy(first + row, length, rule);
                float* const line = scores.data() + row * columns;
                std::fill(line, line + (begin - firstKey), hidden);
                std::fill(line + (end - firstKey), line + columns, hidden);
            }
            const Array probabilities = softmax(Array({rows, columns}, std::move(scores), DType::Float32));
            use({sequence, head, first, firstKey, {probabilities.values<float>().data(), rows, columns}});
        }
    });
}

Shape joinedHeadsShape(const Heads& heads)
{
    return {heads.values.sizeOf(0), heads.values.sizeOf(1), heads.layout.count * heads.layout.size};
}

} // namespace

Array attentionProbabilities(const Heads& queries, const Heads& keys, const AttentionRule& rule,
                             const Task& task)
{
    requireHeads(queries, queries);
    requireHeads(keys, queries);
    const std::int64_t length = queries.values.sizeOf(1);
    const Shape shape{queries.values.sizeOf(0), queries.layout.count, length, length};
    if (queries.values.isOutline() || keys.values.isOutline())
        return Array::outline(shape);

    std::vector<float> all = valuesFor<float>(shape);
    forEachAttentionTile(queries, keys, rule, task, [&](const AttentionTile& tile) {
        const MatrixView<const float>& part = tile.probabilities;
        const std::int64_t firstRow = (tile.sequence * shape[1] + tile.head) * length + tile.firstQuery;
        for (std::int64_t row = 0; row < part.rows; ++row)
            std::copy_n(part.values + row * part.stride, part.columns,
                        &all[(firstRow + row) * length + tile.firstKey]);
    });
    return {shape, std::move(all)};
}

Array attendedValues(const Heads& queries, const Heads& keys, const Heads& values, const AttentionRule& rule,
                     const Task& task)
{
    for (const Heads* heads : {&queries, &keys, &values})
        requireHeads(*heads, queries);
    const Shape shape = joinedHeadsShape(queries);
    if (queries.values.isOutline() || keys.values.isOutline() || values.values.isOutline())
        return Array::outline(shape);

    Buffer<float> all(shape);
    const std::int64_t sharers = queries.layout.count / values.layout.count;
    forEachAttentionTile(queries, keys, rule, task, [&](const AttentionTile& tile) {
        const MatrixView<const float> seen = headMatrix(values, tile.sequence, tile.head / sharers)
                                                 .rowsFrom(tile.firstKey, tile.probabilities.columns);
        float* const out =
            all.data() + (tile.sequence * shape[1] + tile.firstQuery) * shape[2] + tile.head * seen.columns;
        multiplyMatrices<float>(tile.probabilities, seen,
                                {out, tile.probabilities.rows, seen.columns, shape[2]});
    });
    return {shape, std::move(all), DType::Float32};
}

Array rotatedHeads(const Heads& heads, const Array& cosines, const Array& sines)
{
    requireHeads(heads, heads);
    const Shape shape = joinedHeadsShape(heads);
    const std::int64_t turned = cosines.sizeOf(-1);
    requireFit(cosines.shape() == Shape{1, shape[1], turned} && sines.shape() == cosines.shape()
                   && turned <= heads.layout.size,
               heads.values.shape(), cosines.shape());
    if (heads.values.isOutline() || cosines.isOutline() || sines.isOutline())
        return Array::outline(shape);

    Buffer<float> all(shape);
    const std::int64_t half = turned / 2;
    const std::int64_t size = heads.layout.size;
    for (std::int64_t sequence = 0; sequence < shape[0]; ++sequence) {
        const MatrixView<const float> tokens = headMatrix(heads, sequence, 0);
        for (std::int64_t token = 0; token < tokens.rows; ++token) {
            const float* const cosine = cosines.values<float>().data() + token * turned;
            const float* const sine = sines.values<float>().data() + token * turned;
            const float* from = tokens.values + token * tokens.stride;
            float* to = all.data() + (sequence * shape[1] + token) * shape[2];
            for (std::int64_t head = 0; head < heads.layout.count; ++head, from += size, to += size) {
                for (std::int64_t j = 0; j < half; ++j) {
                    to[j] = from[j] * cosine[j] - from[j + half] * sine[j];
                    to[j + half] = from[j + half] * cosine[j + half] + from[j] * sine[j + half];
                }
                std::copy(from + 2 * half, from + size, to + 2 * half);
            }
        }
    }
    return {shape, std::move(all), DType::Float32};
}

} // namespace tensorscope::inference
