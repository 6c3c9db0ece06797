#pragma once

#include "readers/formats/python/TorchFile.h"

#include <map>

// How ZeRO flattens a model's parameters, and deals them out to the ranks.
namespace tensorscope::zero {

/// Of one rank: a flat buffer for each group of parameters, or in stage 3 for each piece of one.
using Buffers = std::vector<Tensor>;

/// What one rank's optimizer file holds.
struct RankState {
    bool isStage3 = false;
    /// How many ranks share each group.
    Shape partitionCounts;
    /// None where they are in a layout that is not known.
    Buffers weights;
    /// `exp_avg` and its like, which are laid out as the weights are.
    std::map<QString, Buffers> moments;
};

RankState readRankState(const TorchFile& file);

using NamedShapes = std::vector<std::pair<QString, Shape>>;

/// A tensor for each parameter of each group, in that order. Throws if the buffers do not fit them.
std::vector<Tensor> unflattened(const std::vector<NamedShapes>& groups, const std::vector<Buffers>& ranks,
                                bool isStage3);

} // namespace tensorscope::zero
