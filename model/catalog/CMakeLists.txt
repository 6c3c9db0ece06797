tensorscope_sources(model
    Catalog.cpp
    LayerGuess.cpp
    LayerTable.cpp
)
