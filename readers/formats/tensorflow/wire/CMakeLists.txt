tensorscope_sources(readers
    Crc32c.cpp
    Messages.cpp
    RecordScanner.cpp
    TensorMessage.cpp
    Variable.cpp
)
