tensorscope_sources(model
    ALONE FloatKernels.cpp
    AxisLabels.cpp
    ByteSource.cpp
    Checksum.cpp
    Computed.cpp
    DType.cpp
    Gather.cpp
    Packed.cpp
    Pages.cpp
    Pieces.cpp
    Records.cpp
    Shape.cpp
    Slicing.cpp
    Sources.cpp
    Statistics.cpp
    Tensor.cpp
    ValueHistogram.cpp
)

# At -O2, GCC leaves the loops that decode each dtype scalar.
set_source_files_properties(DType.cpp TARGET_DIRECTORY model PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
