tensorscope_sources(views
    PointPicture.cpp
    ProjectionRecipe.cpp
    Scatter.cpp
    ScatterPane.cpp
)
