tensorscope_sources(views
    Bars.cpp
    CellImage.cpp
    ColorScale.cpp
    FigurePainter.cpp
    HistogramStrip.cpp
    LayoutParts.cpp
    PanelGrid.cpp
    PlotGestures.cpp
    PlotWidget.cpp
    PointLabels.cpp
    Ticks.cpp
    Titles.cpp
)

add_subdirectory(lines)
