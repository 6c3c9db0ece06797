tensorscope_sources(readers
    Compression.cpp
    Inflate.cpp
    ZipArchive.cpp
)
