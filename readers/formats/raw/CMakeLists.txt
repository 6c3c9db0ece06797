tensorscope_sources(readers
    RawDump.cpp
)
