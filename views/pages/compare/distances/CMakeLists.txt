tensorscope_sources(views
    DistancesRecipes.cpp
    DistancesView.cpp
    MatrixFigure.cpp
    SideHeatmaps.cpp
    SidePictures.cpp
    SideSlices.cpp
)
