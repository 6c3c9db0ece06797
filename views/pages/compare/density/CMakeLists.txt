tensorscope_sources(views
    DensityPair.cpp
    DensityPairRecipe.cpp
    DensityPairView.cpp
)
