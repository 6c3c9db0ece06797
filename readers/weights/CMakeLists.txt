tensorscope_sources(readers
    Conventions.cpp
    Salvage.cpp
    ShardedModel.cpp
)
