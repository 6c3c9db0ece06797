#pragma once

#include "model/nerf/LoadedField.h"
#include "model/nerf/Viewpoint.h"

#include <QSize>

namespace tensorscope {
namespace nerf {

/// From a camera's frame to the world's: three rows of four.
using PoseMatrix = Eigen::Matrix<double, 3, 4, Eigen::RowMajor | Eigen::DontAlign>;

/// What may be said about one picture of a field. What is unset follows from the camera and the field.
struct RenderSpec {
    FieldOptions model;
    std::optional<PoseMatrix> matrix;
    /// As the 3D scene has it.
    std::optional<Camera> orbit;
    /// In degrees, on a turntable.
    std::optional<double> turn;
    std::optional<QSize> size;
    std::optional<double> focal;
    std::optional<double> near;
    std::optional<double> far;
    std::optional<int> samples;
    Background background = Background::Auto;
    bool showsDepth = false;

    Fields fields();
    /// `chosen`, in the field's frame, or else the orbit, or a first view of the field; with what this spec
    /// changes.
    Pinhole cameraFor(const LoadedField& loadedField, const std::optional<Pinhole>& chosen) const;
    RenderSettings settingsFor(const LoadedField& loadedField, const std::optional<Pinhole>& chosen) const;
};

} // namespace nerf

/// Twelve or sixteen numbers, row by row.
TENSORSCOPE_DECLARE_SPELLING(nerf::PoseMatrix);
/// `800x600`
TENSORSCOPE_DECLARE_SPELLING(QSize);

} // namespace tensorscope
