tensorscope_sources(views
    RayChart.cpp
    RayPane.cpp
    RenderFigures.cpp
    RenderView.cpp
    Rendered.cpp
)
