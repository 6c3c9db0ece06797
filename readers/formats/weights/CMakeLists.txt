tensorscope_sources(readers
    Conventions.cpp
    ShardedModel.cpp
    # The HDF5 module links this, and must not get every reader with it.
    ALONE
    UnreadableTensors.cpp
)
