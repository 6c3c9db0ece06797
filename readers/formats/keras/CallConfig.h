#pragma once

#include "readers/formats/keras/ConfigJson.h"

namespace tensorscope::keras {

/// One output of one call of a layer.
struct TensorReference {
    QString layer;
    std::int64_t call = 0;
    std::int64_t output = 0;
    /// Keras 3 records the shapes of a layer's inputs.
    std::optional<Shape> shape;
};

/// Stands among a call's arguments for `CallConfig::tensors[index]`.
struct TensorSlot {
    std::size_t index = 0;
};

/// One use of a layer in a model's graph, in the same form for every version of Keras.
struct CallConfig {
    std::vector<TensorReference> tensors;
    QVariantList positional;
    Arguments named;

    /// Adds a tensor, and gives the argument that stands for it.
    QVariant slotFor(TensorReference tensor);
};

std::optional<TensorSlot> slotIn(const QVariant& argument);
/// Those at any depth of lists and dictionaries.
std::vector<TensorSlot> slotsIn(const QVariant& argument);

/// Reads an entry of `inbound_nodes`.
CallConfig parseCall(const QVariant& node);
/// Reads `input_layers` or `output_layers`.
std::vector<TensorReference> parseReferences(const QVariant& references);

} // namespace tensorscope::keras
