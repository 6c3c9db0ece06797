tensorscope_sources(views
    Frusta.cpp
    Mesh.cpp
    MeshRecipe.cpp
    ModelScene.cpp
    OrbitPane.cpp
    SceneContent.cpp
    SceneFigure.cpp
    SceneOverlay.cpp
    SceneRenderer.cpp
    SceneView.cpp
)

add_subdirectory(vtk)
