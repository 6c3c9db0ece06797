tensorscope_sources(model
    RunPalette.cpp
    ValueScale.cpp
)
