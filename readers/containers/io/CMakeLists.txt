tensorscope_sources(readers
    ByteCursor.cpp
    InputFile.cpp
    ProtobufParse.cpp
)
