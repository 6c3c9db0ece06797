tensorscope_sources(readers
    AffineTensor.cpp
    Conventions.cpp
    EncodedWeights.cpp
    PackedWeight.cpp
    PieceCache.cpp
    Pretrained.cpp
    PretrainedConfig.cpp
    ScaledWeight.cpp
    ShardedModel.cpp
    # The HDF5 module links this, and must not get every reader with it.
    ALONE
    UnreadableTensors.cpp
)
