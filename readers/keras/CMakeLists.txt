tensorscope_sources(readers
    KerasFormats.cpp
)
