#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// For a file in `point_cloud/iteration_N`, adds what its run's `cameras.json` holds: `cameras/name`;
/// `cameras/pose`, `[cameras, 3, 4]`, from a camera with y down and z forward to the world; and
/// `cameras/lens`, `[cameras, 4]`: the width, the height, and the focal length along each.
void addSplatCameras(Catalog& catalog, const Location& file);
/// The same from the JSON itself. Throws unless every camera is whole.
std::vector<TensorEntry> splatCamerasIn(const QByteArray& json);

} // namespace tensorscope
