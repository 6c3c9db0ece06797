#pragma once

#include "model/tensor/Tensor.h"

namespace tensorscope {

struct Graph;

/// The parts of a transformer, by the names that Graph::find() knows them by.
struct Transformer {
    struct Block {
        /// `[batch, tokens, features]`
        QString output;
        /// `[batch, heads, query, key]`
        QString attention;
    };

    QString input;
    std::vector<Block> blocks;
    /// A score for each token of the vocabulary, which depends on the last block's output alone. Empty for a
    /// model with no such head.
    QString logits;
    /// The logits are for the next token; else for the one in that place, as in BERT.
    bool isCausal = false;
};

struct LikelyToken {
    std::int64_t id = 0;
    double probability = 0;
};

/// For each block, the `count` likeliest tokens at `position` if the model ended there: the block's output
/// goes through the final norm and the head. Of a batch of `ids` the first counts, and a negative position
/// counts from the end. Throws for a model without `Transformer::logits`.
std::vector<std::vector<LikelyToken>> likeliestTokens(const Graph& graph, const Tensor& ids,
                                                      std::int64_t position, int count,
                                                      const Task& task = {});

} // namespace tensorscope
