tensorscope_sources(readers
    Hdf5File.cpp
    CallConfig.cpp
    ConfigJson.cpp
    KerasFormats.cpp
    KerasModel.cpp
    LegacyWeights.cpp
    ModelConfig.cpp
    Scope.cpp
    ShardedWeights.cpp
    Translation.cpp
    VariableGroups.cpp
    WeightOrder.cpp
)

add_subdirectory(hdf5)
add_subdirectory(layers)
