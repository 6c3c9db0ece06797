tensorscope_sources(readers
    MessagePack.cpp
)
