#pragma once

#include "model/nerf/DensityField.h"
#include "model/nerf/dense/SmallMlp.h"
#include "model/nerf/hashgrid/GridLevels.h"
#include "model/nerf/hashgrid/Occupancy.h"

namespace tensorscope::nerf {

/// What every program's hash grid comes to: a grid's features pass through one small MLP to the density and
/// some further outputs, and those and the direction through another to the colour.
struct HashNetwork {
    /// What the colour MLP takes, beside the direction's 16 harmonics.
    enum class ColourInputs {
        /// The harmonics, and then all outputs but the density.
        HarmonicsFirst,
        /// All outputs, and then the harmonics.
        OutputsFirst,
    };

    GridLevels levels;
    int features = 2;
    /// The levels' rows are the last of these values.
    std::vector<float> table;

    /// The grid fills it, and outside it there is nothing. None stands for all of space, contracted.
    std::optional<Box> box;
    bool excludesFaces = false;
    Occupancy occupancy;

    std::vector<LayerWeights> densityLayers;
    /// Else it is the ReLU of the first output.
    bool isExponential = true;
    float densityScale = 1;

    std::vector<LayerWeights> colourLayers;
    ColourInputs colourInputs = ColourInputs::HarmonicsFirst;
    /// nerfstudio's fallback drops their signs, and takes them of `(direction + 1) / 2`.
    bool hasShiftedHarmonics = false;
};

/// Throws unless the layers chain.
FieldPointer hashField(HashNetwork network);

/// One of tiny-cuda-nn's MLPs: matrices without biases, one after another in a flat array.
struct FusedMlp {
    int inputs = 0;
    int width = 64;
    int hiddenLayers = 1;
    int outputs = 16;
    /// Inputs and outputs are padded to a multiple of it.
    int alignment = 16;

    std::int64_t size() const;
    /// `padding` is the value of the extra inputs. The layers have none of those, and no extra outputs.
    std::vector<LayerWeights> layersAt(const float* params, float padding) const;
};

/// Throws, with both figures, unless the tensor has as many values as the settings come to.
void requireCount(const QString& name, std::int64_t stored, std::int64_t expected, const QString& what);

} // namespace tensorscope::nerf
