tensorscope_sources(readers
    Ply.cpp
    PlyHeader.cpp
    PlyText.cpp
    SplatCameras.cpp
)
