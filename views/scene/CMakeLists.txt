tensorscope_sources(views
    Frusta.cpp
    Mesh.cpp
    OrbitPane.cpp
    SceneContent.cpp
    SceneFigure.cpp
    SceneOverlay.cpp
    SceneRenderer.cpp
    SceneView.cpp
)

add_subdirectory(vtk)
