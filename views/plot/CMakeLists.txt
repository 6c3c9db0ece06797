tensorscope_sources(views
    ColorScale.cpp
    FigureParts.cpp
    HorizontalLegend.cpp
    PlotGestures.cpp
)
