tensorscope_sources(model
    Activations.cpp
    Evaluation.cpp
    Graph.cpp
    GraphSearch.cpp
    Layer.cpp
    PictureInput.cpp
)
