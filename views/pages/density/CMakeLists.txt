tensorscope_sources(views
    DensityFigures.cpp
    DensityOptions.cpp
    DensityPage.cpp
    DensityRecipes.cpp
    PaneGrid.cpp
    VolumeFiles.cpp
)
