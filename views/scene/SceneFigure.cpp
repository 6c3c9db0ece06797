#include "views/scene/SceneFigure.h"

#include "views/scene/SceneOverlay.h"

namespace tensorscope::nerf {

Painting renderedScenePainting(Figure figure, const Scene& scene, const Camera& camera,
                               const FigureStyle& style, const Task& task)
{
    figure.panels = {Panel::bare()};
    const QSizeF size = layOut(figure, {QPointF(), style.size}).panels.front().area.size();
    const QImage image = renderScene(scene, shotOf(camera, size, style.scale, Theme::light()), task);
    figure.panels.front().paint = [=](QPainter& painter, const QRectF& area, const Theme& theme) {
        painter.drawImage(area, image);
        paintSceneLabels(painter, area, scene, camera, theme);
    };
    return paintingOf(std::move(figure));
}

} // namespace tensorscope::nerf
