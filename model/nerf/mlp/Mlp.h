#pragma once

#include "model/nerf/dense/SmallMlp.h"
#include "model/nerf/mlp/MlpArchitecture.h"

namespace tensorscope::nerf {

/// What turns the head's output into a density.
enum class Activation { Relu, Softplus };
/// How the encoding's frequencies run from 1 to 2^(L-1).
enum class Spacing { Doubling, Even };

/// What a project's code decides, and its weights do not show.
struct Conventions {
    SkipSide skipSide = SkipSide::PositionFirst;
    Activation activation = Activation::Relu;
    Spacing spacing = Spacing::Doubling;
    bool multipliesByPi = false;
    Spacing directionSpacing = Spacing::Doubling;
    bool isForwardFacing = false;
};

/// Turns a position into `[x, y, z, sin(f p), cos(f p), ...]`, where each sine and cosine is a block of
/// three.
struct Encoding {
    bool includesPosition = true;
    std::vector<float> frequencies;

    int size() const { return (includesPosition ? 3 : 0) + 6 * int(frequencies.size()); }
    /// Writes the third of the values that depend on one coordinate, and leaves the others.
    void encodeAxis(int axis, float coordinate, float* values) const;
};

/// Both matrices are `[inputs, units]`. The first layer has no hidden inputs, and most have no encoded
/// ones.
struct MlpLayer {
    int units = 0;
    std::vector<float> fromHidden;
    std::vector<float> fromEncoding;
    std::vector<float> bias;
    bool hasRelu = true;
};

struct MlpColour {
    /// In place of the last layer: the density, and then the features that the colour comes from.
    MlpLayer head;
    bool areFeaturesLinear = true;
    Encoding direction{.includesPosition = false};
    /// The first takes the features, and then the encoded direction. None if the features are the colour.
    std::vector<LayerWeights> layers;
};

/// A NeRF, in memory.
struct Mlp {
    using Layer = MlpLayer;

    Encoding encoding;
    /// The last has one unit: the density, before its activation.
    std::vector<Layer> layers;
    Activation activation = Activation::Relu;
    Result<MlpColour> colour = tl::unexpected(Error(Text::tr("it has no layers that give one")));
    bool isForwardFacing = false;

    float densityFrom(float output) const;
    /// The weights that are NaN or infinite.
    std::int64_t nonFiniteCount() const;
};

Mlp loadNetwork(const MlpArchitecture& architecture, const Conventions& conventions, const Task& task = {});

} // namespace tensorscope::nerf
