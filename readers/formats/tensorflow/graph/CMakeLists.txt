tensorscope_sources(readers
    FetchScripts.cpp
    GraphDescription.cpp
    GraphFile.cpp
    GraphNetwork.cpp
    Nodes.cpp
    Roles.cpp
)
