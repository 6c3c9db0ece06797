tensorscope_sources(readers
    Json.cpp
    JsonItems.cpp
)
