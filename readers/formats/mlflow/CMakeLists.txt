tensorscope_sources(readers
    FileStore.cpp
    Names.cpp
    SqlStore.cpp
)
