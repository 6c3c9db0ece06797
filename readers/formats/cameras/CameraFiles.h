#pragma once

#include "model/nerf/Pinhole.h"
#include "readers/containers/io/Location.h"

// The cameras that a radiance field is pictured from. Errors name the file.
namespace tensorscope {

struct CameraFile {
    /// In the data set's frame; never empty.
    std::vector<nerf::TrainingCamera> cameras;
    /// What nerfstudio has done to them already.
    Eigen::Affine3d appliedTransform = Eigen::Affine3d::Identity();
    /// False for the Blender scenes, whose files give only an angle. Their cameras are then 800 by 800.
    bool statesSize = true;
    bool hasDistortion = false;
};

/// A `transforms.json` as NeRF, instant-ngp and nerfstudio write it. Photographs' paths start from `folder`.
CameraFile parseTransforms(const ByteRange& bytes, const QString& folder);
CameraFile readTransforms(const Location& file);

/// A camera-to-world matrix of four or three rows, as `.npy` or as text.
Eigen::Affine3d readPose(const Location& file);

} // namespace tensorscope
