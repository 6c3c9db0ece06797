tensorscope_sources(model
    Field.cpp
    RawOptions.cpp
    Session.cpp
    Workspace.cpp
    WorkspaceJson.cpp
)
