tensorscope_sources(model
    SmallMlp.cpp
    StoredWeights.cpp
    UnitKernels.cpp
    Units.cpp
)
