tensorscope_sources(model
    SmallMlp.cpp
    StoredWeights.cpp
    Units.cpp
    ALONE
    UnitKernels.cpp
)
