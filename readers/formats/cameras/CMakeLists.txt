tensorscope_sources(readers
    CameraFiles.cpp
)
