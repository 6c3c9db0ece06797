tensorscope_sources(readers
    BlockTypes.cpp
    Gguf.cpp
)
