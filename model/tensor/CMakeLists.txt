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
    Shape.cpp
    Slicing.cpp
    Sources.cpp
    Statistics.cpp
    Tensor.cpp
    ValueHistogram.cpp
)
