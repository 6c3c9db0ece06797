tensorscope_sources(readers
    Safetensors.cpp
)
