#pragma once

#include "model/catalog/Catalog.h"

// The tensors in which programs store 3D Gaussians. All of this goes by names and shapes alone.
namespace tensorscope {

/// Each list has a row for each Gaussian, as `readColumns` takes them.
struct GaussianTensors {
    enum class Layout { Ply, Splatfacto, Gsplat };

    Layout layout = Layout::Ply;
    std::int64_t count = 0;
    std::vector<Tensor> centres;
    /// Logarithms.
    std::vector<Tensor> scales;
    /// Quaternions of any length: w, x, y, z.
    std::vector<Tensor> rotations;
    /// Logits.
    std::vector<Tensor> opacities;
    /// Red, green and blue of each harmonic in turn.
    std::vector<Tensor> colours;
    /// 1, 4, 9 or 16.
    int harmonics = 1;
    /// Of all the entries above.
    QStringList names;
};

/// Whether it is meant to hold Gaussians, even if in a way that cannot be read.
bool holdsGaussians(const Catalog& catalog);
/// Throws, with the reason, unless everything fits.
GaussianTensors gaussianTensorsOf(const Catalog& catalog);

/// For a reader. If the catalog holds Gaussians, it gains `gaussians/count`, `gaussians/opacity` and
/// `gaussians/size`, in true units, and what only lies beside the Gaussians is no longer a parameter.
void describeGaussians(Catalog& catalog);

} // namespace tensorscope
