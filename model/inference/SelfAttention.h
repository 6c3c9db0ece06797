#pragma once

#include "model/inference/Array.h"

#include <optional>

// A transformer's attention, on float32 projections as its linear layers leave them: no head is copied out.
namespace tensorscope::inference {

/// Where heads lie among each token's values, one after another.
struct HeadLayout {
    std::int64_t count = 1;
    std::int64_t size = 1;
    /// Not 0 where queries, keys and values share one array.
    std::int64_t first = 0;
};

struct Heads {
    /// `[batch, tokens, …]`
    Array values;
    HeadLayout layout;
};

struct AttentionRule {
    double scale = 1;
    /// A query sees no later key.
    bool isCausal = false;
    /// A query sees no key that lies this far from it, or further.
    std::optional<std::int64_t> window;
    /// A scaled score `s` becomes `cap × tanh(s / cap)`.
    std::optional<double> cap;
};

/// `[batch, heads, query, key]`. Where keys have fewer heads, neighbouring query heads share one.
Array attentionProbabilities(const Heads& queries, const Heads& keys, const AttentionRule& rule,
                             const Task& task = {});
/// The values weighted by those, `[batch, tokens, heads × size]`. It holds the probabilities of only a few
/// queries at a time.
Array attendedValues(const Heads& queries, const Heads& keys, const Heads& values, const AttentionRule& rule,
                     const Task& task = {});

/// Rotary positions, as `[batch, tokens, heads × size]`. `cosines` and `sines` are `[1, tokens, R]`: the
/// first R values of each head turn, and value `j` pairs with `j + R/2`.
Array rotatedHeads(const Heads& heads, const Array& cosines, const Array& sines);

} // namespace tensorscope::inference
