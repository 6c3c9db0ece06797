tensorscope_sources(model
    Spectra.cpp
    Spectrum.cpp
    SpectrumSpec.cpp
)
