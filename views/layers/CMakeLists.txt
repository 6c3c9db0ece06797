tensorscope_sources(views
    LayerText.cpp
    LayersPage.cpp
    LayersRecipe.cpp
)
