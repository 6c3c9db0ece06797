#pragma once

#include "model/nerf/Samples.h"

namespace tensorscope::nerf {

struct LoadedField;

struct Mesh {
    using Triple = std::array<float, 3>;

    std::vector<Triple> points;
    std::vector<Triple> normals;
    /// For each point, the share of its surroundings that is empty. Shading by it shows depth.
    std::vector<float> openness;
    /// Anticlockwise, seen from the thinner side.
    std::vector<std::array<std::int32_t, 3>> triangles;
};

using MeshPointer = std::shared_ptr<const Mesh>;

/// Where a volume crosses `threshold`. Matter that reaches the volume's sides is closed off there.
MeshPointer surfaceOf(const Samples& volume, double threshold, const Task& task = {});
/// The field's colour at each point of a surface that was made on `grid`, to an eye that faces it. Empty for
/// a field without colour.
std::vector<Rgb> coloursOf(const Mesh& mesh, const Grid& grid, const LoadedField& loadedField,
                           const Task& task = {});

} // namespace tensorscope::nerf
