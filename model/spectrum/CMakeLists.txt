tensorscope_sources(model
    ChangeSpectrum.cpp
    Spectra.cpp
    Spectrum.cpp
    SpectrumSpec.cpp
)
