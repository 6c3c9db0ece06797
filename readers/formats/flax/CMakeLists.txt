tensorscope_sources(readers
    Flax.cpp
    MessagePack.cpp
)
