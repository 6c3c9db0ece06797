tensorscope_sources(readers
    FoundFile.cpp
    LogFile.cpp
    OwnExports.cpp
    SavedFile.cpp
    SideFiles.cpp
    StepName.cpp
)
