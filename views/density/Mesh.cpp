#include "views/density/Mesh.h"

#include "model/core/Parallel.h"

#include <vtkCellArray.h>
#include <vtkFlyingEdges3D.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

namespace tensorscope::nerf {
namespace {

/// The volume in VTK's order, x fastest, and with no NaN. A margin far below the threshold closes the surface
/// right at the sides. Signed values get none: their outside may well be the high side.
void fillImage(const Samples& volume, double threshold, vtkImageData& image, const Task& task)
{
    const Grid& grid = volume.grid;
    const int margin = volume.range.low >= 0 ? 1 : 0;
    const auto outside = float(std::max(threshold - 200 * (volume.range.high - threshold), -1e37));
    Vec3 spacing;
    for (int axis = 0; axis < 3; ++axis)
        spacing[axis] = grid.counts[axis] > 1 ? grid.steps[axis][axis] : 1;
    image.SetDimensions(int(grid.counts[0]) + 2 * margin, int(grid.counts[1]) + 2 * margin,
                        int(grid.counts[2]) + 2 * margin);
    image.SetSpacing(spacing.data());
    image.SetOrigin((grid.origin - spacing * margin).data());
    image.AllocateScalars(VTK_FLOAT, 1);

    auto* const values = static_cast<float*>(image.GetScalarPointer());
    std::fill_n(values, image.GetNumberOfPoints(), outside);
    const int* sizes = image.GetDimensions();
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
}

/// Probes around a point a little above the surface, in units of grid steps.
float opennessAt(const Samples& volume, double threshold, const Mesh::Triple& point,
                 const Mesh::Triple& normal)
{
    const Grid& grid = volume.grid;
    const double reach = double(std::ranges::max(grid.counts)) / 40 + 1;
    Vec3 place{};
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

std::vector<Mesh::Triple> triplesOf(vtkDataArray& floats)
{
    const auto* first = static_cast<const Mesh::Triple*>(floats.GetVoidPointer(0));
    return {first, first + floats.GetNumberOfTuples()};
}

} // namespace

MeshPointer surfaceOf(const Samples& volume, double threshold, const Task& task)
{
    const auto mesh = std::make_shared<Mesh>();
    const bool isFlat = std::ranges::min(volume.grid.counts) < 2;
    if (isFlat || !(threshold <= volume.range.high && volume.range.size() > 0))
        return mesh;

    vtkNew<vtkImageData> image;
    fillImage(volume, threshold, *image, task);
    vtkNew<vtkFlyingEdges3D> contour;
    contour->SetInputData(image);
    // VTK counts a value at the threshold as inside, which at a threshold of 0 would be all of empty space.
    contour->SetValue(0, std::nextafter(float(threshold), INFINITY));
    contour->ComputeNormalsOn();
    contour->ComputeScalarsOff();
    contour->Update();
    vtkPolyData& surface = *contour->GetOutput();
    if (surface.GetNumberOfPolys() == 0)
        return mesh;

    mesh->points = triplesOf(*surface.GetPoints()->GetData());
    mesh->normals = triplesOf(*surface.GetPointData()->GetNormals());
    vtkCellArray& cells = *surface.GetPolys();
    mesh->triangles.reserve(cells.GetNumberOfCells());
    vtkIdType count = 0;
    const vtkIdType* corners = nullptr;
    for (cells.InitTraversal(); cells.GetNextCell(count, corners);)
        mesh->triangles.push_back(
            {std::int32_t(corners[0]), std::int32_t(corners[1]), std::int32_t(corners[2])});

    constexpr std::int64_t stripes = 64;
    const std::int64_t points = std::ssize(mesh->points);
    mesh->openness.resize(points);
    parallelFor(stripes, task.quiet(), [&](std::int64_t stripe) {
        for (std::int64_t index = points * stripe / stripes; index < points * (stripe + 1) / stripes; ++index)
            mesh->openness[index] = opennessAt(volume, threshold, mesh->points[index], mesh->normals[index]);
    });
    return mesh;
}

} // namespace tensorscope::nerf
