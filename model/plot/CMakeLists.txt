tensorscope_sources(model
    ValueScale.cpp
)
