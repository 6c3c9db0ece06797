tensorscope_sources(readers
    RecordFile.cpp
    SerializedTensor.cpp
)
