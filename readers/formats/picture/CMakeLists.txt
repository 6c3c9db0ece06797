tensorscope_sources(readers
    Picture.cpp
)
