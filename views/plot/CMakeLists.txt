tensorscope_sources(views
    Bars.cpp
    CellImage.cpp
    ColorScale.cpp
    FigureLayout.cpp
    FigurePainter.cpp
    HistogramStrip.cpp
    PlotGestures.cpp
    PlotWidget.cpp
    Ticks.cpp
    Titles.cpp
)

add_subdirectory(lines)
