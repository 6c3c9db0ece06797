tensorscope_sources(readers
    Inflate.cpp
    ZipArchive.cpp
)
