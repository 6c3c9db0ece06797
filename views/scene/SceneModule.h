#pragma once

#include "model/core/Module.h"
#include "views/scene/Scene.h"

// All that needs VTK. The folder vtk/ implements it.
namespace tensorscope::nerf {

/// Draws scenes. It is made, used and destroyed with an OpenGL context current.
class SceneStage {
public:
    virtual ~SceneStage() = default;
    virtual QImage draw(const Scene& scene, const Shot& shot, const Task& task) = 0;
};

/// Finite values at evenly spaced points, x fastest.
struct Lattice {
    std::array<int, 3> sizes{};
    Vec3 origin;
    Vec3 spacing;
    std::vector<float> values;
};

struct SceneModule {
    static constexpr auto moduleName = "scene";

    std::unique_ptr<SceneStage> (*makeStage)();
    /// The surface around the values of at least `level`, without its openness.
    Mesh (*contour)(const Lattice& lattice, float level);
};

} // namespace tensorscope::nerf
