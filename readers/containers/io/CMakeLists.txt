tensorscope_sources(readers
    ByteCursor.cpp
    IndexedFiles.cpp
    JobFile.cpp
    LocalDisk.cpp
    Location.cpp
    ProtobufParse.cpp
)
