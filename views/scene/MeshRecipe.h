#pragma once

#include "model/mesh/LoggedMesh.h"
#include "views/scene/ModelScene.h"

namespace tensorscope {

/// The title and the notes.
Figure meshFrame(const LoggedMesh& logged, std::int64_t item);
nerf::Scene meshScene(const LoggedMesh& logged, MeshSpec::Up up, const Theme& theme);

FigureRecipe meshRecipe(const TensorStep& tensor, const MeshSpec& spec);

} // namespace tensorscope
