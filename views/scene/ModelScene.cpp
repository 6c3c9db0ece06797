#include "views/scene/ModelScene.h"

namespace tensorscope {

nerf::Scene modelScene(nerf::SceneModel model, const std::array<Interval, 3>& extent, const nerf::Vec3& up)
{
    nerf::Scene scene{.bounds = {extent}, .up = up, .model = std::move(model)};
    // A flat or a lone one still needs a box.
    const double longest = scene.bounds.extent().maxCoeff();
    const double least = longest > 0 ? longest / 20 : std::max(1.0, scene.bounds.centre().norm());
    for (Interval& side : scene.bounds) {
        if (side.size() < least)
            side = {side.centre() - least / 2, side.centre() + least / 2};
    }
    return scene;
}

double pointSizeFor(std::int64_t count)
{
    return std::clamp(28 / std::pow(double(count), 0.23), 2.0, 7.0);
}

nerf::Camera turnedCamera(const std::optional<nerf::Camera>& camera, double share)
{
    nerf::Camera turned = camera.value_or(nerf::Camera());
    turned.turn += 360 * share;
    return turned.limited();
}

FramedScene::FramedScene(Activity& activity)
    : m_view(new nerf::SceneView(activity, this))
{
}

void FramedScene::display(Figure frame, nerf::Scene scene, const nerf::Camera& camera)
{
    frame.panels = {Panel::bare()};
    setFigure(std::move(frame));
    m_view->setGeometry(area().toRect());
    m_view->setScene(std::move(scene), camera);
}

void FramedScene::resizeEvent(QResizeEvent*)
{
    m_view->setGeometry(area().toRect());
}

} // namespace tensorscope
