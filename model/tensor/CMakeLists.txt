tensorscope_sources(model
    ByteSource.cpp
    Checksum.cpp
    DType.cpp
    Gather.cpp
    Histogram.cpp
    Packed.cpp
    Shape.cpp
    Slicing.cpp
    Sources.cpp
    Statistics.cpp
    Tensor.cpp
    ALONE FloatKernels.cpp
)
