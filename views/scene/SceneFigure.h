#pragma once

#include "views/plot/FigurePainter.h"
#include "views/scene/Scene.h"

namespace tensorscope::nerf {

/// Renders the scene to fill the room that the figure's title and colour bar leave. For workers.
Painting renderedScenePainting(Figure figure, const Scene& scene, const Camera& camera,
                               const FigureStyle& style, const Task& task);

} // namespace tensorscope::nerf
