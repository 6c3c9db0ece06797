tensorscope_sources(readers
    ByteCursor.cpp
    JobFile.cpp
    LocalDisk.cpp
    Location.cpp
    ProtobufParse.cpp
)
