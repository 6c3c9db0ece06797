tensorscope_sources(readers
    GraphDescription.cpp
    Nodes.cpp
)
