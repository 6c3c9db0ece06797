tensorscope_sources(model
    Adapter.cpp
    Catalog.cpp
    LayerGuess.cpp
    LayerTable.cpp
)
