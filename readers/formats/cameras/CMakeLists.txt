tensorscope_sources(readers
    CameraFiles.cpp
    DataSets.cpp
)
