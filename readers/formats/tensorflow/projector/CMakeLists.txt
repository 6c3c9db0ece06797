tensorscope_sources(readers
    EmbeddingFiles.cpp
    ProjectorConfig.cpp
)
