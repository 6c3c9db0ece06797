tensorscope_sources(readers
    DataSets.cpp
    FolderTree.cpp
    FoundFolder.cpp
    IgnoreRules.cpp
)
