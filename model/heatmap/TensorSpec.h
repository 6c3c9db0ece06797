#pragma once

#include "model/architectures/Architecture.h"
#include "model/graph/Activations.h"
#include "model/heatmap/HeatmapSpec.h"

namespace tensorscope {

/// What is computed in place of a stored tensor: a layer's output for an input.
struct ActivationSpec {
    /// The name of the open source that holds the input.
    QString input;
    /// What a language model reads, in place of `input`.
    QString text;
    /// Empty is the first convolution, else the first layer with weights.
    QString layer;
    inference::PictureScaling scaling = inference::PictureScaling::Automatic;
    /// `NAME=VALUE`, where the value is a number, a list of them, or the name of an open source.
    QStringList feeds;
    Architecture architecture = Architecture::Unconfirmed;

    /// Without one, no activations are shown.
    bool hasInput() const { return !input.isEmpty() || !text.isEmpty(); }
    Fields fields();
    bool operator==(const ActivationSpec&) const = default;
};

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

    bool operator==(const Framing&) const = default;
};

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
    ActivationSpec activation;

    Fields fields();
    /// Without those of `activation`, which only one command takes.
    Fields pictureFields();
    Framing framingFor(const Shape& shape) const;
};

} // namespace tensorscope
