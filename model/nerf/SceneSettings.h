#pragma once

#include "model/core/Properties.h"
#include "model/nerf/Geometry.h"
#include "model/nerf/mlp/Mlp.h"

namespace tensorscope::nerf {

/// What a run's `args.txt` or `config.yml` says about its scene.
struct SceneSettings {
    /// The data set's type, such as `blender`; empty if none is given.
    QString dataset;
    Box bounds = Box::cube(-1.2, 1.2);
    /// Whether the network takes a forward-facing camera's device coordinates: y is up, and z runs away.
    bool isForwardFacing = false;
    /// Whether it is a known kind of data set, in which the network's output is a density.
    bool isKnown = false;
    std::optional<Spacing> spacing;
    std::optional<Spacing> directionSpacing;
    /// Between which its rays ran.
    std::optional<Interval> depths;
    bool hasWhiteBackground = true;
};

SceneSettings sceneSettingsOf(const Properties& hparams, std::optional<Stage> stage);

} // namespace tensorscope::nerf
