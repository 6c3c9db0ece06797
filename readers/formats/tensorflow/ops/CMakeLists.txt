tensorscope_sources(readers
    ArithmeticKernels.cpp
    LayerKernels.cpp
    LayoutKernels.cpp
    Operations.cpp
)
