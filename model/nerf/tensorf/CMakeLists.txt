tensorscope_sources(model
    Factors.cpp
    Tensorf.cpp
)
