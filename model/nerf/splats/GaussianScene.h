#pragma once

#include "model/catalog/Gaussians.h"
#include "model/nerf/Pinhole.h"

// Where Gaussians lie, and how they are looked at. A captured scene has no box, and no fixed upright axis.
namespace tensorscope::nerf {

/// A box around most of them, without the far ones that paint the sky. It reads only a sample.
Box frameOf(const GaussianTensors& tensors, const Task& task);

/// Those that the reader has put into the catalog. `photographs` is their folder, or empty.
std::vector<TrainingCamera> storedCameras(const Catalog& catalog, const QString& photographs);
/// Cameras are held level, so up is square to all their right-hand sides. None if there are no cameras.
std::optional<Vec3> upOf(const std::vector<TrainingCamera>& cameras);

} // namespace tensorscope::nerf
