tensorscope_sources(readers
    Hdf5Catalog.cpp
    Hdf5Values.cpp
    HelperProcess.cpp
    Lzf.cpp
    Protocol.cpp
)

add_subdirectory(helper)
