#include "views/scene/vtk/Contour.h"

#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkFlyingEdges3D.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

namespace tensorscope::nerf {
namespace {

std::vector<Mesh::Triple> triplesOf(vtkDataArray& floats)
{
    const auto* first = static_cast<const Mesh::Triple*>(floats.GetVoidPointer(0));
    return {first, first + floats.GetNumberOfTuples()};
}

} // namespace

Mesh contourOf(const Lattice& lattice, float level)
{
    constexpr int isBorrowed = 1;
    vtkNew<vtkFloatArray> values;
    values->SetArray(const_cast<float*>(lattice.values.data()), std::ssize(lattice.values), isBorrowed);
    vtkNew<vtkImageData> image;
    image->SetDimensions(lattice.sizes.data());
    image->SetSpacing(lattice.spacing.data());
    image->SetOrigin(lattice.origin.data());
    image->GetPointData()->SetScalars(values);

    vtkNew<vtkFlyingEdges3D> contour;
    contour->SetInputData(image);
    contour->SetValue(0, level);
    contour->ComputeNormalsOn();
    contour->ComputeScalarsOff();
    contour->Update();
    vtkPolyData& surface = *contour->GetOutput();
    if (surface.GetNumberOfPolys() == 0)
        return {};

    Mesh mesh{triplesOf(*surface.GetPoints()->GetData()), triplesOf(*surface.GetPointData()->GetNormals())};
    vtkCellArray& cells = *surface.GetPolys();
    mesh.triangles.reserve(cells.GetNumberOfCells());
    vtkIdType count = 0;
    const vtkIdType* corners = nullptr;
    for (cells.InitTraversal(); cells.GetNextCell(count, corners);)
        mesh.triangles.push_back(
            {std::int32_t(corners[0]), std::int32_t(corners[1]), std::int32_t(corners[2])});
    return mesh;
}

} // namespace tensorscope::nerf
