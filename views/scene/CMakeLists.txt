tensorscope_sources(views
    Mesh.cpp
    SceneContent.cpp
    SceneFigure.cpp
    SceneOverlay.cpp
    SceneRenderer.cpp
    SceneView.cpp
)

add_subdirectory(vtk)
