#pragma once

#include "readers/formats/keras/Hdf5File.h"
#include "readers/formats/keras/ModelConfig.h"

// The layout of Keras 1 and 2: a group for each layer, whose attribute `weight_names` lists its datasets.
namespace tensorscope::keras {

/// The path of the group that lists the layers, if the file has this layout.
std::optional<QString> legacyRoot(const Hdf5File& file);

/// Gives each layer its weights, and each tensor its role and label. A layer that only the file's groups
/// know is added to the model.
void attachLegacyWeights(Hdf5File& file, LayerConfig& model);

} // namespace tensorscope::keras
