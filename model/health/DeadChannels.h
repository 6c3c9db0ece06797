#pragma once

#include "model/catalog/Catalog.h"

namespace tensorscope {

struct DeadChannels {
    int axis = 0;
    std::int64_t channels = 0;
    /// Indexes on the axis at which every value is 0.
    std::vector<std::int64_t> dead;
};

/// A kernel's channels are its outputs. Where the axis order is unknown, both likely axes are tried.
/// Nothing if all are alive or all are 0, or if a channel has too few values to tell.
std::optional<DeadChannels> findDeadChannels(const Tensor& tensor, bool isKernel, AxisOrder order,
                                             const Task& task = {});

} // namespace tensorscope
