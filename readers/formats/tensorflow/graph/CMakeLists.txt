tensorscope_sources(readers
    FetchScripts.cpp
    GraphDescription.cpp
    GraphFile.cpp
    GraphOperations.cpp
    Nodes.cpp
    Roles.cpp
)
