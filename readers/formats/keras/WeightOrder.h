#pragma once

#include "model/catalog/Catalog.h"
#include "readers/formats/keras/ModelConfig.h"

// A file lists a layer's weights by name, or the trainable ones first. Their labels tell which is which.
namespace tensorscope::keras {

/// Puts the layer's weights in the order in which Keras creates them, as far as their labels are known.
void sortWeights(LayerConfig& layer, const Catalog& catalog);

/// Makes the weights of a frozen cell, or of a frozen direction of a Bidirectional, non-trainable.
void markFrozenParts(const LayerConfig& layer, Catalog& catalog);

} // namespace tensorscope::keras
