tensorscope_sources(readers
    ExportedArchive.cpp
    Inputs.cpp
    Modules.cpp
    Program.cpp
    ProgramGraph.cpp
    Schema.cpp
    Sharing.cpp
    Storages.cpp
)

add_subdirectory(ops)
