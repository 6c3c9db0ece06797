tensorscope_sources(model
    Cursor.cpp
    Field.cpp
    RawOptions.cpp
    Session.cpp
    Workspace.cpp
    WorkspaceJson.cpp
)
