tensorscope_sources(model
    LayerTree.cpp
    LayersSpec.cpp
)
