#pragma once

#include "model/heatmap/TensorSpec.h"

namespace tensorscope {

/// How the three heatmaps of a pair are drawn.
struct PairLook {
    static constexpr auto key = "pair";

    HeatmapSpec heatmap;
    Framing framing;
    /// The shape that `framing` was chosen for; pairs of other shapes get the default. None fits all.
    std::optional<Shape> framedShape;

    Fields fields();
    Framing framingFor(const Shape& shape) const;
    /// The same, which from now on belongs to that shape.
    Framing& framingToEdit(const Shape& shape);
};

} // namespace tensorscope
