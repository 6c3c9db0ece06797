tensorscope_sources(views
    HeatmapFigure.cpp
    HeatmapPane.cpp
    HeatmapScene.cpp
    TensorPage.cpp
)
