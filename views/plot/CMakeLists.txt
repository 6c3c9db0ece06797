tensorscope_sources(views
    Bars.cpp
    CellImage.cpp
    ColorScale.cpp
    Figure.cpp
    FigureLayout.cpp
    FigurePainter.cpp
    PlotGestures.cpp
    PlotWidget.cpp
    Ticks.cpp
    Titles.cpp
)

add_subdirectory(lines)
