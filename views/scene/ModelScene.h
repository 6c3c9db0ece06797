#pragma once

#include "views/export/FigureRecipe.h"
#include "views/plot/PlotWidget.h"
#include "views/scene/SceneView.h"

namespace tensorscope {

/// A scene of one mesh or cloud of points, whose coordinates lie within `extent`.
nerf::Scene modelScene(nerf::SceneModel model, const std::array<Interval, 3>& extent, const nerf::Vec3& up);

/// How wide to draw each of so many points, in the screen's points.
double pointSizeFor(std::int64_t count);

/// A share of the way around a turntable.
nerf::Camera turnedCamera(const std::optional<nerf::Camera>& camera, double share);

/// A figure's title, legend and colour bar around the 3D scene, as they are exported.
class FramedScene : public PlotWidget {
public:
    explicit FramedScene(Activity& activity);

    void display(Figure frame, nerf::Scene scene, const nerf::Camera& camera);
    nerf::SceneView& view() const { return *m_view; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    nerf::SceneView* m_view;
};

} // namespace tensorscope
