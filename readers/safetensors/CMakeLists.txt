tensorscope_sources(readers
    Safetensors.cpp
    ShardedModel.cpp
)
