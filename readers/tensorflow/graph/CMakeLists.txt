tensorscope_sources(readers
    FetchScripts.cpp
    GraphDescription.cpp
    GraphFile.cpp
    Nodes.cpp
    Roles.cpp
    Translation.cpp
)
