#include "views/scene/vtk/SceneProps.h"

#include "model/mesh/ColoredMesh.h"
#include "views/common/Theme.h"

#include <QPainter>

#include <vtkActor.h>
#include <vtkCellArray.h>
#include <vtkColorTransferFunction.h>
#include <vtkFloatArray.h>
#include <vtkGPUVolumeRayCastMapper.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPiecewiseFunction.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkTexture.h>
#include <vtkTypeInt32Array.h>
#include <vtkUnsignedCharArray.h>
#include <vtkVolume.h>
#include <vtkVolumeProperty.h>

namespace tensorscope::nerf {
namespace {

template <class Array, class Value, std::size_t Size>
vtkSmartPointer<Array> arrayOf(const std::vector<std::array<Value, Size>>& tuples, int components = Size)
{
    auto array = vtkSmartPointer<Array>::New();
    array->SetNumberOfComponents(components);
    array->SetNumberOfValues(vtkIdType(tuples.size()) * vtkIdType(Size));
    std::memcpy(array->GetPointer(0), tuples.data(), tuples.size() * sizeof(tuples[0]));
    return array;
}

vtkSmartPointer<vtkActor> actorOf(vtkPolyData* shape)
{
    vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputData(shape);
    mapper->SetColorModeToDirectScalars();
    auto actor = vtkSmartPointer<vtkActor>::New();
    actor->SetMapper(mapper);
    return actor;
}

/// Where the picture is clear, the plane still shows as a faint pane of its own colour.
vtkSmartPointer<vtkTexture> textureOf(const ScenePlane& plane)
{
    QImage rows(plane.image.size(), QImage::Format_RGBA8888);
    rows.fill(withAlpha(plane.frame, 0.07));
    QPainter(&rows).drawImage(0, 0, plane.image.mirrored());
    vtkNew<vtkImageData> image;
    image->SetDimensions(rows.width(), rows.height(), 1);
    image->AllocateScalars(VTK_UNSIGNED_CHAR, 4);
    std::memcpy(image->GetScalarPointer(), rows.constBits(), rows.sizeInBytes());
    auto texture = vtkSmartPointer<vtkTexture>::New();
    texture->SetInputData(image);
    texture->SetColorModeToDirectScalars();
    texture->RepeatOff();
    return texture;
}

} // namespace

Prop surfaceProp(const SceneSurface& surface)
{
    const Mesh& mesh = *surface.mesh;
    std::vector<std::array<std::uint8_t, 3>> colors;
    colors.reserve(mesh.openness.size());
    const QColor distant(0x56678a);
    for (std::size_t index = 0; index < mesh.points.size(); ++index) {
        const double light = 0.22 + 0.78 * mesh.openness[index] * std::sqrt(mesh.openness[index]);
        const double faded =
            surface.fade ? std::clamp(surface.fade->fractionOf(mesh.points[index][2]), 0.0, 1.0) : 0;
        const auto lit = [&](int own, int dull) { return std::uint8_t(light * std::lerp(own, dull, faded)); };
        colors.push_back({lit(surface.color.red(), distant.red()),
                          lit(surface.color.green(), distant.green()),
                          lit(surface.color.blue(), distant.blue())});
    }

    vtkNew<vtkPoints> points;
    points->SetData(arrayOf<vtkFloatArray>(mesh.points));
    vtkNew<vtkCellArray> triangles;
    triangles->SetData(3, arrayOf<vtkTypeInt32Array>(mesh.triangles, 1));
    vtkNew<vtkPolyData> shape;
    shape->SetPoints(points);
    shape->SetPolys(triangles);
    shape->GetPointData()->SetNormals(arrayOf<vtkFloatArray>(mesh.normals));
    shape->GetPointData()->SetScalars(arrayOf<vtkUnsignedCharArray>(colors));

    const auto actor = actorOf(shape);
    vtkProperty& look = *actor->GetProperty();
    look.SetOpacity(surface.color.alphaF());
    look.SetAmbient(0.36);
    look.SetDiffuse(0.78);
    look.SetSpecular(0.12);
    look.SetSpecularPower(24);
    return actor;
}

Prop modelProp(const SceneModel& model, double pixelRatio)
{
    const ColoredMesh& mesh = *model.mesh;
    vtkNew<vtkPoints> points;
    points->SetData(arrayOf<vtkFloatArray>(mesh.points));
    vtkNew<vtkPolyData> shape;
    shape->SetPoints(points);
    vtkNew<vtkCellArray> cells;
    if (mesh.triangles.empty()) {
        for (vtkIdType point = 0; point < std::ssize(mesh.points); ++point)
            cells->InsertNextCell({point});
        shape->SetVerts(cells);
    } else {
        cells->SetData(3, arrayOf<vtkTypeInt32Array>(mesh.triangles, 1));
        shape->SetPolys(cells);
    }
    if (!mesh.colors.empty())
        shape->GetPointData()->SetScalars(arrayOf<vtkUnsignedCharArray>(mesh.colors));

    const auto actor = actorOf(shape);
    vtkProperty& look = *actor->GetProperty();
    look.SetColor(model.color.redF(), model.color.greenF(), model.color.blueF());
    look.SetPointSize(float(model.pointSize * pixelRatio));
    look.RenderPointsAsSpheresOn();
    // Points keep nearly the colours of their legend.
    look.SetAmbient(mesh.triangles.empty() ? 0.72 : 0.36);
    look.SetDiffuse(mesh.triangles.empty() ? 0.36 : 0.7);
    return actor;
}

Prop cloudProp(const Cloud& cloud, const CloudColors& levelColors, const Box& bounds)
{
    const Grid& grid = cloud.grid;
    vtkNew<vtkImageData> image;
    image->SetDimensions(int(grid.counts[0]), int(grid.counts[1]), int(grid.counts[2]));
    image->SetSpacing(grid.steps[0][0], grid.steps[1][1], grid.steps[2][2]);
    image->SetOrigin(grid.origin.data());
    image->AllocateScalars(VTK_UNSIGNED_CHAR, 1);
    std::memcpy(image->GetScalarPointer(), cloud.levels.data(), cloud.levels.size());

    vtkNew<vtkColorTransferFunction> colors;
    vtkNew<vtkPiecewiseFunction> opacities;
    for (int level = 0; level < std::ssize(levelColors); ++level) {
        const QColor color = QColor::fromRgba(levelColors[level]);
        colors->AddRGBPoint(level, color.redF(), color.greenF(), color.blueF());
        opacities->AddPoint(level, color.alphaF());
    }
    vtkNew<vtkGPUVolumeRayCastMapper> mapper;
    mapper->SetInputData(image);
    mapper->AutoAdjustSampleDistancesOff();
    mapper->SetSampleDistance(float((grid.steps[0] + grid.steps[1] + grid.steps[2]).norm() / 2));

    const auto volume = vtkSmartPointer<vtkVolume>::New();
    volume->SetMapper(mapper);
    vtkVolumeProperty& look = *volume->GetProperty();
    look.SetColor(colors);
    look.SetScalarOpacity(opacities);
    look.SetScalarOpacityUnitDistance(bounds.extent().norm() / 50);
    look.SetInterpolationTypeToLinear();
    look.ShadeOn();
    // VTK adds ambient light as white, which would wash the colours out.
    look.SetAmbient(0.06);
    look.SetDiffuse(1.3);
    look.SetSpecular(0);
    return volume;
}

Prop linesProp(const std::vector<std::pair<Vec3, Vec3>>& lines, const QColor& color, double width)
{
    vtkNew<vtkPoints> points;
    vtkNew<vtkCellArray> cells;
    for (const auto& [from, to] : lines)
        cells->InsertNextCell({points->InsertNextPoint(from.data()), points->InsertNextPoint(to.data())});
    vtkNew<vtkPolyData> shape;
    shape->SetPoints(points);
    shape->SetLines(cells);

    const auto actor = actorOf(shape);
    actor->GetProperty()->SetColor(color.redF(), color.greenF(), color.blueF());
    actor->GetProperty()->SetLineWidth(float(width));
    actor->GetProperty()->LightingOff();
    return actor;
}

Prop pictureProp(const ScenePlane& plane, const std::vector<Vec3>& section)
{
    vtkNew<vtkPoints> points;
    vtkNew<vtkCellArray> polygon;
    std::vector<std::array<float, 2>> places;
    polygon->InsertNextCell(int(section.size()));
    for (const Vec3& corner : section) {
        polygon->InsertCellPoint(points->InsertNextPoint(corner.data()));
        places.push_back({float(plane.window.u.fractionOf(corner.dot(plane.plane.u()))),
                          float(plane.window.v.fractionOf(corner.dot(plane.plane.v())))});
    }
    vtkNew<vtkPolyData> shape;
    shape->SetPoints(points);
    shape->SetPolys(polygon);
    shape->GetPointData()->SetTCoords(arrayOf<vtkFloatArray>(places));

    const auto actor = actorOf(shape);
    actor->SetTexture(textureOf(plane));
    actor->GetProperty()->LightingOff();
    return actor;
}

} // namespace tensorscope::nerf
