tensorscope_sources(app
    OutputFile.cpp
    OutputGuard.cpp
    WorkspaceFile.cpp
    WorkspaceTrust.cpp
    WorkspaceUpgrade.cpp
)
