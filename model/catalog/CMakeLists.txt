tensorscope_sources(model
    Catalog.cpp
    Gaussians.cpp
    Graph.cpp
    LayerGuess.cpp
    LayerTable.cpp
)
