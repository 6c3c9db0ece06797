tensorscope_sources(views
    PictureFiles.cpp
    RayChart.cpp
    RayPane.cpp
    RenderFigures.cpp
    RenderView.cpp
    Rendered.cpp
)
