tensorscope_sources(readers
    Hdf5File.cpp
    CallConfig.cpp
    KerasFormats.cpp
    KerasModel.cpp
    LegacyWeights.cpp
    ModelConfig.cpp
    Options.cpp
    Translation.cpp
    VariableGroups.cpp
)

add_subdirectory(hdf5)
add_subdirectory(layers)
