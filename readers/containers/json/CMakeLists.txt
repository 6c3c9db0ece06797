tensorscope_sources(readers
    Json.cpp
)
