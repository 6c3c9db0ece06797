#include "views/scene/vtk/Contour.h"
#include "views/scene/vtk/SceneProps.h"

#include <QPainter>
#include <QtMath>

#include <vtkAutoInit.h>
#include <vtkCamera.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkLight.h>
#include <vtkNew.h>
#include <vtkProp.h>
#include <vtkRenderer.h>

VTK_MODULE_INIT(vtkRenderingOpenGL2)
VTK_MODULE_INIT(vtkRenderingVolumeOpenGL2)

namespace tensorscope::nerf {
namespace {

constexpr int tileSide = 2048;

class VtkStage : public SceneStage {
public:
    VtkStage()
    {
        m_window->SetIsCurrent(true);
        m_window->SetSupportsOpenGL(1);
        m_window->SetFrameBlitModeToNoBlit();
        m_window->SetMultiSamples(0);
        m_window->AddRenderer(m_renderer);
        m_window->OpenGLInit();
        m_renderer->AutomaticLightCreationOff();
        addLight({0.5, 0.9, 0.8}, 0.85);
        addLight({-0.9, -0.1, 0.5}, 0.3);
    }

    ~VtkStage() override { m_window->Finalize(); }

    QImage draw(const Scene& scene, const Shot& shot, const Task& task) override
    {
        // Drawing twice as large smooths the edges; multisampling would not survive the translucent pass.
        const int oversampling = shot.isDraft || shot.pixelRatio >= 2 || scene.cloud ? 1 : 2;
        populate(scene, shot.lines, shot.pixelRatio * oversampling);
        m_renderer->SetBackground(shot.background.redF(), shot.background.greenF(), shot.background.blueF());

        const QSize whole = shot.pixels * oversampling;
        const Projection projection = scene.projection(shot.camera, whole);
        QImage picture(shot.pixels, QImage::Format_RGB32);
        if (picture.isNull())
            throw Error(Text::tr("a picture of %1 × %2 pixels does not fit in memory")
                            .arg(shot.pixels.width())
                            .arg(shot.pixels.height()));
        QPainter painter(&picture);
        for (int top = 0; top < whole.height(); top += tileSide) {
            for (int left = 0; left < whole.width(); left += tileSide) {
                task.throwIfStopped();
                const QRect tile = QRect(left, top, tileSide, tileSide) & QRect({}, whole);
                aim(projection, tile, whole, scene.framed().extent().norm());
                const QImage drawn = drawTile(tile.size()).mirrored(projection.isMirrored(), true);
                painter.drawImage(tile.topLeft() / oversampling,
                                  drawn.scaled(tile.size() / oversampling, Qt::IgnoreAspectRatio,
                                               Qt::SmoothTransformation));
            }
        }
        return picture;
    }

private:
    void addLight(const Vec3& from, double intensity)
    {
        vtkNew<vtkLight> light;
        light->SetLightTypeToCameraLight();
        light->SetPosition(from.data());
        light->SetIntensity(intensity);
        light->SetAmbientColor(1, 1, 1);
        m_renderer->AddLight(light);
    }

    /// Surfaces and the cloud stay on the graphics card for as long as they are in the scene.
    void populate(const Scene& scene, const QColor& lines, double lineWidth)
    {
        std::vector<Prop> wanted{linesProp(scene.bounds.edges(), lines, lineWidth)};
        decltype(m_surfaces) surfaces;
        for (const SceneSurface& surface : scene.surfaces) {
            if (!surface.mesh || surface.mesh->triangles.empty())
                continue;
            const auto kept = std::ranges::find(m_surfaces, surface, &KeptSurface::first);
            surfaces.emplace_back(surface, kept != m_surfaces.end() ? kept->second : surfaceProp(surface));
            wanted.push_back(surfaces.back().second);
        }
        m_surfaces = std::move(surfaces);
        if (const std::pair cloud(scene.cloud, scene.cloudColors); cloud != m_cloud.first)
            m_cloud = {cloud,
                       scene.cloud ? cloudProp(*scene.cloud, scene.cloudColors, scene.bounds) : Prop()};
        if (scene.cloud)
            wanted.push_back(m_cloud.second);
        if (const std::pair model(scene.model, lineWidth); model != m_model.first)
            m_model = {model, scene.model.mesh ? modelProp(scene.model, lineWidth) : Prop()};
        if (scene.model.mesh)
            wanted.push_back(m_model.second);

        std::array<Frusta::Lines, 2> frusta;
        for (const int index : scene.frusta.shown())
            std::ranges::copy(scene.frusta.linesOf(index, scene.framed()),
                              std::back_inserter(frusta[index == scene.frusta.chosen]));
        wanted.push_back(linesProp(frusta[0], scene.frusta.color, lineWidth));
        wanted.push_back(linesProp(frusta[1], scene.frusta.chosenColor, 2 * lineWidth));

        for (const ScenePlane& plane : scene.planes) {
            const std::vector<Vec3> section = plane.plane.sectionOf(scene.bounds);
            if (section.empty())
                continue;
            std::vector<std::pair<Vec3, Vec3>> sides;
            sides.reserve(section.size());
            for (std::size_t corner = 0; corner < section.size(); ++corner)
                sides.emplace_back(section[corner], section[(corner + 1) % section.size()]);
            wanted.push_back(linesProp(sides, plane.frame, 1.5 * lineWidth));
            if (!plane.image.isNull())
                wanted.push_back(pictureProp(plane, section));
        }

        for (const Prop& prop : m_shown) {
            if (std::ranges::find(wanted, prop) == wanted.end())
                m_renderer->RemoveViewProp(prop);
        }
        for (const Prop& prop : wanted)
            m_renderer->AddViewProp(prop);
        m_shown = std::move(wanted);
    }

    void aim(const Projection& projection, const QRect& tile, QSize whole, double diagonal)
    {
        vtkCamera& camera = *m_renderer->GetActiveCamera();
        camera.SetPosition(projection.eye().data());
        camera.SetFocalPoint(projection.target().data());
        camera.SetViewUp(projection.up().data());
        camera.SetViewAngle(qRadiansToDegrees(2 * std::atan(tile.height() / 2.0 / projection.focalLength())));
        const double rightwards = double(2 * tile.left() + tile.width() - whole.width()) / tile.width();
        const double downwards = double(2 * tile.top() + tile.height() - whole.height()) / tile.height();
        camera.SetWindowCenter(projection.isMirrored() ? -rightwards : rightwards, -downwards);
        const double distance = (projection.target() - projection.eye()).norm();
        camera.SetClippingRange(distance - diagonal, distance + diagonal);
    }

    /// Bottom row first.
    QImage drawTile(QSize size)
    {
        m_window->SetSize(size.width(), size.height());
        m_window->Render();
        const std::unique_ptr<unsigned char[]> pixels(
            m_window->GetPixelData(0, 0, size.width() - 1, size.height() - 1, 1, 0));
        return QImage(pixels.get(), size.width(), size.height(), 3 * size.width(), QImage::Format_RGB888)
            .convertToFormat(QImage::Format_RGB32);
    }

    using KeptSurface = std::pair<SceneSurface, Prop>;

    vtkNew<vtkGenericOpenGLRenderWindow> m_window;
    vtkNew<vtkRenderer> m_renderer;
    std::vector<KeptSurface> m_surfaces;
    std::pair<std::pair<std::shared_ptr<const Cloud>, CloudColors>, Prop> m_cloud;
    std::pair<std::pair<SceneModel, double>, Prop> m_model;
    std::vector<Prop> m_shown;
};

std::unique_ptr<SceneStage> makeVtkStage()
{
    return std::make_unique<VtkStage>();
}

} // namespace
} // namespace tensorscope::nerf

const void* tensorscopeModuleTable()
{
    using namespace tensorscope::nerf;
    static constexpr SceneModule table{makeVtkStage, contourOf};
    return &table;
}
