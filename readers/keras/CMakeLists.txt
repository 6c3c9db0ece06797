tensorscope_sources(readers
    KerasFormats.cpp
    Picture.cpp
)
