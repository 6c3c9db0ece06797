#pragma once

#include "model/nerf/mlp/DenseLayers.h"

namespace tensorscope::nerf {

enum class Stage { Fine, Coarse };

/// Where a skip connection puts the encoded position, beside the hidden units.
enum class SkipSide { PositionFirst, PositionLast };

/// The layers that give a colour beside a head of one output.
struct ColourBranch {
    /// It takes what the head takes. None where the view layer takes that itself.
    std::optional<DenseLayer> bottleneck;
    bool isBottleneckLinear = true;
    /// The first takes the bottleneck's units and the encoded direction. None where the bottleneck gives the
    /// colour.
    DenseLayers layers;
    bool isDirectionFirst = false;
};

/// How a checkpoint's tensors make a density network, as far as their names and shapes tell.
struct MlpArchitecture {
    /// The project whose naming it has; empty for plain dense layers.
    QString family;
    /// What its tensors' names begin with.
    QString prefix;
    DenseLayers trunk;
    /// A linear layer between the trunk and the head, which few projects have.
    std::optional<DenseLayer> neck;
    DenseLayer head;
    bool isFirstLayerLinear = false;
    bool usesSoftplus = false;
    bool hasViewBranch = false;
    /// None where nothing in the file says.
    std::optional<SkipSide> skipSide;
    /// Its shapes are not checked, as the density does not depend on it.
    std::optional<ColourBranch> colour;

    std::int64_t encodingSize() const { return trunk.front().inputs(); }
    int frequencyCount() const { return int(encodingSize() / 6); }
    /// Whether the encoding begins with x, y and z themselves.
    bool encodesPosition() const { return encodingSize() % 6 == 3; }
    /// Of a head that also gives the colour, density is the fourth output.
    int densityOutput() const { return head.outputs() == 1 ? 0 : 3; }
    /// The trunk, the neck and the head.
    DenseLayers path() const;
    /// The layers after which the position is joined again.
    std::vector<int> skips() const;
};

/// The networks in a file. Throws, with the reason, if there is none.
std::vector<MlpArchitecture> recognise(const Catalog& catalog);

/// Whether the weights are plainly a NeRF's, and not just any small MLP that could be read as one.
bool holdsPlainNerf(const Catalog& catalog);

/// What a prefix or a file's name says of its network.
std::optional<Stage> stageNamedBy(const QString& name);

} // namespace tensorscope::nerf
