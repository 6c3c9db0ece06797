tensorscope_sources(model
    Adapter.cpp
    Catalog.cpp
    Gaussians.cpp
    LayerGuess.cpp
    LayerTable.cpp
)
