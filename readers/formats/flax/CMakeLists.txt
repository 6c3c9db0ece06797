tensorscope_sources(readers
    Flax.cpp
)
