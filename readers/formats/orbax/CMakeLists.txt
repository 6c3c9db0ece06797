tensorscope_sources(readers
    Ocdbt.cpp
    Orbax.cpp
)
