tensorscope_sources(readers
    FolderFormats.cpp
)
