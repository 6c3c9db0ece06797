tensorscope_sources(app
    OutputFile.cpp
    OutputGuard.cpp
    WorkspaceFile.cpp
    WorkspaceUpgrade.cpp
)
