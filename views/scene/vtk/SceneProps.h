#pragma once

#include "views/scene/Scene.h"

#include <vtkSmartPointer.h>

class vtkProp;

// A scene's parts as VTK draws them.
namespace tensorscope::nerf {

using Prop = vtkSmartPointer<vtkProp>;

Prop surfaceProp(const SceneSurface& surface);
/// `pixelRatio` is the pixels for each of the screen's points.
Prop modelProp(const SceneModel& model, double pixelRatio);
Prop cloudProp(const Cloud& cloud, const CloudColors& levelColors, const Box& bounds);
Prop linesProp(const std::vector<std::pair<Vec3, Vec3>>& lines, const QColor& color, double width);
/// The plane's picture, on the polygon that it cuts from the box.
Prop pictureProp(const ScenePlane& plane, const std::vector<Vec3>& section);

} // namespace tensorscope::nerf
