#pragma once

#include "model/tensor/Tensor.h"

#include <functional>

namespace tensorscope {

struct Graph;

/// Turns text into a model's token ids, and says what each id stands for. Any thread may use it.
struct Tokenizer {
    /// With the special tokens that the tokenizer puts around every text.
    std::function<std::vector<std::int64_t>(const QString& text, const Task&)> encode;
    /// With its spaces and line breaks as they are. A byte that is no whole character is `<0xE7>`, and an id
    /// that has no token is `#50300`.
    std::function<QString(std::int64_t id)> textOf;
};

/// The text's ids as an int64 batch of one. Throws if the model takes no text, if its tokenizer is missing or
/// cannot be followed, or if there are no tokens.
Tensor tokenize(const Graph& graph, const QString& text, const Task& task = {});

} // namespace tensorscope
