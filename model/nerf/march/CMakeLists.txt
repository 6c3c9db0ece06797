tensorscope_sources(model
    MarchedField.cpp
    Patch.cpp
    RaySampler.cpp
    RoughVolume.cpp
)
