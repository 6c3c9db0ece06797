#pragma once

#include "views/plot/PointLabels.h"
#include "views/scene/Frusta.h"
#include "views/scene/Mesh.h"
#include "views/slice/RayMarks.h"

#include <QColor>
#include <QImage>

namespace tensorscope {
struct ColoredMesh;
}

namespace tensorscope::nerf {

struct SceneSurface {
    MeshPointer mesh;
    QColor color;
    /// Along this stretch of z it fades to a dull colour, which sets a foreground off from its background.
    std::optional<Interval> fade;

    bool operator==(const SceneSurface&) const = default;
};

struct ScenePlane {
    Plane plane;
    QColor frame;
    /// What `image` covers. Its top row is at the high end of v. It may be null, and may be translucent.
    SliceWindow window;
    QImage image;

    bool operator==(const ScenePlane& other) const
    {
        return plane == other.plane && frame == other.frame && image.cacheKey() == other.image.cacheKey();
    }
};

/// A volume to be drawn as a glowing cloud.
struct Cloud {
    Grid grid;
    /// Indexes into its CloudColors, x fastest.
    std::vector<std::uint8_t> levels;
};

/// Alpha is how much a fiftieth of the box's diagonal hides.
using CloudColors = std::array<QRgb, 256>;

/// A logged mesh or point cloud, or a projection's points.
struct SceneModel {
    std::shared_ptr<const ColoredMesh> mesh;
    /// For one without colours.
    QColor color;
    /// Across a point, in the screen's points.
    double pointSize = 3;
    std::vector<std::pair<Vec3, PointLabel>> labels;

    bool operator==(const SceneModel&) const = default;
};

/// All that a 3D picture shows. Copies are cheap.
struct Scene {
    Box bounds = Box::cube(-1, 1);
    bool isForwardFacing = false;
    Vec3 up = Vec3::UnitZ();
    std::vector<SceneSurface> surfaces;
    std::vector<ScenePlane> planes;
    std::shared_ptr<const Cloud> cloud;
    CloudColors cloudColors{};
    SceneModel model;
    Frusta frusta;
    /// It is drawn over all else, as most of it lies inside matter.
    RayPointer ray;
    /// What the camera frames, where that is more than the bounds.
    std::optional<Box> widerBox;

    const Box& framed() const { return widerBox ? *widerBox : bounds; }
    Projection projection(const Camera& camera, QSizeF size) const
    {
        return {camera, framed(), isForwardFacing, size, up};
    }
    bool operator==(const Scene&) const = default;
};

/// How a scene is to be drawn.
struct Shot {
    Camera camera;
    QSize pixels;
    /// Pixels for each of the screen's points, which sets the width of lines.
    double pixelRatio = 1;
    QColor background;
    QColor lines;
    /// Quicker, with jagged edges.
    bool isDraft = false;

    bool operator==(const Shot&) const = default;
};

/// Makes the program's one OpenGL context, on the first call. That loads the graphics driver, which takes
/// long, so a worker should do it.
void loadSceneDriver();
/// Gives the context its surface, having made it if need be. GUI thread only.
void prepareSceneRendering();

/// Workers may call these once it is prepared. Without OpenGL they throw, saying what is missing.
void requireSceneRendering();
QImage renderScene(const Scene& scene, const Shot& shot, const Task& task = {});

} // namespace tensorscope::nerf
