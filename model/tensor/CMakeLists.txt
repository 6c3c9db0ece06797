tensorscope_sources(model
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
    ALONE FloatKernels.cpp
)
