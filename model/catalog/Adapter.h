#pragma once

#include <QString>

#include <vector>

namespace tensorscope {

/// How a LoRA adapter's matrices change the weights of its base: PEFT's `adapter_config.json`.
struct Adapter {
    /// Of the adapter's tensors, to name in errors.
    QString path;
    double alpha = 0;
    /// Regular expressions for the modules that have an alpha of their own. The first that fits counts.
    std::vector<std::pair<QString, double>> alphaPatterns;
    /// The product is divided by the root of the rank, rather than by the rank.
    bool isRankStabilized = false;
    /// The base keeps its weights as `[in, out]`, as GPT-2 does.
    bool isTransposed = false;
};

} // namespace tensorscope
