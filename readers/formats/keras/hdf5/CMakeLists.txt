tensorscope_module(hdf5 readers)
target_link_libraries(hdf5 PRIVATE PkgConfig::HDF5)
target_precompile_headers(hdf5 PRIVATE ${TENSORSCOPE_COMMON_HEADERS})
tensorscope_sources(hdf5
    ElementType.cpp
    Hdf5Catalog.cpp
    Hdf5Values.cpp
    Library.cpp
    Walk.cpp
)

# These need no library, and are tested and fuzzed by themselves.
tensorscope_sources(readers
    Isolation.cpp
    Lzf.cpp
)
