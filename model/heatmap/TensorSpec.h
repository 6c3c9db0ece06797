#pragma once

#include "model/heatmap/HeatmapSpec.h"

namespace tensorscope {

/// The choices that make sense only for one shape.
struct Framing {
    /// A NumPy index, applied first.
    QString slice;
    /// For the axes that the slice leaves.
    std::optional<Arrangement> axes;
    /// A box on the Mosaic.
    std::optional<QRectF> zoom;
    /// The index of the outlined element.
    std::optional<Shape> mark;

    /// Marks the element, or unmarks it if it is the marked one.
    void toggleMark(const Shape& index);
    /// The zoom stays only if every axis keeps the role that it has in `before`.
    void rearrange(const Arrangement& before, const Arrangement& after);

    bool operator==(const Framing&) const = default;
};

enum class TensorView { Heatmap, Spectrum, Projection, Mesh };
TENSORSCOPE_DECLARE_SPELLING(TensorView);

/// What the Tensor page, and the command `heatmap`, show of a tensor.
struct TensorSpec {
    static constexpr auto key = "tensor";

    HeatmapSpec heatmap;
    Framing framing;
    /// The shape that `framing` was chosen for; tensors of other shapes get the default. None fits all.
    std::optional<Shape> framedShape;
    /// A statistic's name, or `cell` for the marked element, to plot over steps.
    QString trace;
    bool showsTable = false;
    /// None is the one that suits the tensor best.
    std::optional<TensorView> view;

    Fields fields();
    Framing framingFor(const Shape& shape) const;
};

} // namespace tensorscope
