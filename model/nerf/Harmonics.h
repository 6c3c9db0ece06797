#pragma once

#include <Eigen/Core>

#include <array>

namespace tensorscope::nerf {

/// Those of degree 0 to 3. The first `(degree + 1)²` serve a lower degree.
using Harmonics = std::array<float, 16>;

/// The real spherical harmonics of a unit vector, in the order and with the signs of Plenoxels, tiny-cuda-nn
/// and 3D Gaussian splatting.
inline Harmonics harmonicsOf(const Eigen::Vector3f& direction)
{
    const float x = direction.x();
    const float y = direction.y();
    const float z = direction.z();
    return {0.28209479F,
            -0.48860251F * y,
            0.48860251F * z,
            -0.48860251F * x,
            1.09254843F * x * y,
            -1.09254843F * y * z,
            0.31539157F * (3 * z * z - 1),
            -1.09254843F * x * z,
            0.54627422F * (x * x - y * y),
            -0.59004359F * y * (3 * x * x - y * y),
            2.89061144F * x * y * z,
            -0.45704580F * y * (5 * z * z - 1),
            0.37317633F * z * (5 * z * z - 3),
            -0.45704580F * x * (5 * z * z - 1),
            1.44530572F * z * (x * x - y * y),
            -0.59004359F * x * (x * x - 3 * y * y)};
}

} // namespace tensorscope::nerf
