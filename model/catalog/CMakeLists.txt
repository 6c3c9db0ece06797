tensorscope_sources(model
    Catalog.cpp
    Graph.cpp
    LayerGuess.cpp
    LayerTable.cpp
)
