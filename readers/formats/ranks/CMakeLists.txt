tensorscope_sources(readers
    DeepSpeed.cpp
    DistributedCheckpoint.cpp
    DistributedMetadata.cpp
    ZeroPartitions.cpp
)
