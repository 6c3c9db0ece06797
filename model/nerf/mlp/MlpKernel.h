#pragma once

#include "model/nerf/mlp/Mlp.h"

namespace tensorscope::nerf {

/// Points to evaluate together. The kernel is fastest where each lies next to the one before.
///
/// A point's encoding is given as the sum of three terms. On a grid, a term holds one coordinate's
/// values and zeros elsewhere, so a few terms serve many points and meet the weights only once.
struct Batch {
    static constexpr int mostPoints = 128;

    /// `[terms, encoding size]`
    std::vector<float> terms;
    std::vector<std::array<int, 3>> points;
};

/// A network, laid out for the best instruction set that this processor has. Any thread may use it.
class MlpKernel {
public:
    /// A row of units for each point. It lasts until the calling thread next runs a kernel.
    struct Outputs {
        const float* values;
        std::size_t stride;
    };

    virtual ~MlpKernel() = default;
    virtual Outputs run(const Batch& batch, int lastLayer) const = 0;
};

std::unique_ptr<const MlpKernel> compileKernel(const Mlp& network);

} // namespace tensorscope::nerf
