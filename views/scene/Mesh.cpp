#include "views/scene/Mesh.h"

#include "model/core/Parallel.h"
#include "model/nerf/LoadedField.h"
#include "views/scene/SceneModule.h"

namespace tensorscope::nerf {
namespace {

/// A margin far below the threshold closes the surface
/// right at the sides. Signed values get none: their outside may well be the high side.
Lattice latticeOf(const Samples& volume, double threshold, const Task& task)
{
    const Grid& grid = volume.grid;
    const int margin = volume.range.low >= 0 ? 1 : 0;
    const auto outside = float(std::max(threshold - 200 * (volume.range.high - threshold), -1e37));
    Lattice lattice;
    for (int axis = 0; axis < 3; ++axis) {
        lattice.spacing[axis] = grid.counts[axis] > 1 ? grid.steps[axis][axis] : 1;
        lattice.sizes[axis] = int(grid.counts[axis]) + 2 * margin;
    }
    lattice.origin = grid.origin - lattice.spacing * margin;

    const std::array<int, 3>& sizes = lattice.sizes;
    std::vector<float>& values = lattice.values;
    values.assign(std::size_t(sizes[0]) * sizes[1] * sizes[2], outside);
    parallelFor(grid.counts[1], task.quiet(), [&](std::int64_t y) {
        for (std::int64_t x = 0; x < grid.counts[0]; ++x) {
            for (std::int64_t z = 0; z < grid.counts[2]; ++z) {
                const float value = volume.values[grid.indexOf({x, y, z})];
                values[((z + margin) * sizes[1] + y + margin) * sizes[0] + x + margin] =
                    std::isnan(value) ? float(volume.range.low)
                                      : std::clamp(value, float(volume.range.low), float(volume.range.high));
            }
        }
    });
    return lattice;
}

/// Probes around a point a little above the surface, in units of grid steps.
float opennessAt(const Samples& volume, double threshold, const Mesh::Triple& point,
                 const Mesh::Triple& normal)
{
    const Grid& grid = volume.grid;
    const double reach = double(std::ranges::max(grid.counts)) / 40 + 1;
    Vec3 place = Vec3::Zero();
    for (int axis = 0; axis < 3; ++axis) {
        if (grid.counts[axis] > 1)
            place[axis] = (point[axis] - grid.origin[axis]) / grid.steps[axis][axis] + 0.5;
    }
    int open = 0;
    int probes = 0;
    for (const double distance : {reach, 3 * reach}) {
        for (int direction = 0; direction < 27; direction += 2, ++probes) {
            const std::array sides{direction % 3 - 1, direction / 3 % 3 - 1, direction / 9 - 1};
            Counts at;
            bool isInside = true;
            for (int axis = 0; axis < 3; ++axis) {
                const double index = place[axis] + distance * (normal[axis] + 0.55 * sides[axis]);
                isInside = isInside && index >= 0 && index < double(grid.counts[axis]);
                at[axis] = isInside ? std::int64_t(index) : 0;
            }
            open += !isInside || !(volume.values[grid.indexOf(at)] > threshold);
        }
    }
    return float(open) / float(probes);
}

} // namespace

MeshPointer surfaceOf(const Samples& volume, double threshold, const Task& task)
{
    const auto mesh = std::make_shared<Mesh>();
    const bool isFlat = std::ranges::min(volume.grid.counts) < 2;
    if (isFlat || !(threshold <= volume.range.high && volume.range.size() > 0))
        return mesh;

    // A value at the level counts as inside, which at a threshold of 0 would be all of empty space.
    const float level = std::nextafter(float(threshold), INFINITY);
    *mesh = moduleTable<SceneModule>().contour(latticeOf(volume, threshold, task), level);

    constexpr std::int64_t stripes = 64;
    const std::int64_t points = std::ssize(mesh->points);
    mesh->openness.resize(points);
    parallelFor(stripes, task.quiet(), [&](std::int64_t stripe) {
        for (std::int64_t index = points * stripe / stripes; index < points * (stripe + 1) / stripes; ++index)
            mesh->openness[index] = opennessAt(volume, threshold, mesh->points[index], mesh->normals[index]);
    });
    return mesh;
}

std::vector<Rgb> coloursOf(const Mesh& mesh, const Grid& grid, const LoadedField& loadedField,
                           const Task& task)
{
    if (!loadedField.field->hasColour())
        return {};
    // A point of the mesh may lie in empty space, where no colour was learned; most likely there is matter
    // half a step further in.
    const Vec3 halfStep = (grid.steps[0] + grid.steps[1] + grid.steps[2]) / 2;
    std::vector<Vec3> points;
    std::vector<Vec3> directions;
    for (std::size_t index = 0; index < mesh.points.size(); ++index) {
        const Vec3 inwards = -Eigen::Vector3f(mesh.normals[index].data()).cast<double>().normalized();
        points.emplace_back(Eigen::Vector3f(mesh.points[index].data()).cast<double>()
                            + inwards.cwiseProduct(halfStep));
        // A forward-facing scene was only ever seen from the front.
        directions.push_back(loadedField.isForwardFacing || !(inwards.norm() > 0) ? Vec3(-Vec3::UnitZ())
                                                                                  : inwards);
    }
    return loadedField.field->coloursAt(points, directions, task);
}

} // namespace tensorscope::nerf
