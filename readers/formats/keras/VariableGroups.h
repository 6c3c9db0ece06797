#pragma once

#include "readers/formats/keras/Hdf5File.h"
#include "readers/formats/keras/ModelConfig.h"

// The layout of Keras 3: a layer's weights are `<group>/vars/<n>`, and its group is named for its class.
namespace tensorscope::keras {

bool hasVariableGroups(const Hdf5File& file);

/// Gives each layer its weights, and each tensor its role and label. Where the model describes no layers,
/// they are made from the groups.
void attachVariableGroups(Hdf5File& file, LayerConfig& model);

} // namespace tensorscope::keras
