#pragma once

#include "model/activations/ModelRun.h"

namespace tensorscope {

/// What a language model would predict if it ended after each of its blocks.
struct NextTokens {
    struct Guess {
        std::int64_t id = 0;
        QString text;
        double probability = 0;
    };
    struct Block {
        QString layer;
        /// The likeliest first.
        std::vector<Guess> guesses;
    };

    /// The input's own.
    QStringList tokens;
    int position = 0;
    /// The guesses are for the token after that position; else for the one in its place, as in BERT.
    bool isCausal = true;
    std::vector<Block> blocks;
};

/// At `spec.position`. Throws for a model that has no head for tokens.
NextTokens nextTokensOf(const RunRequest& request, const ActivationSpec& spec, const Task& task);

} // namespace tensorscope
