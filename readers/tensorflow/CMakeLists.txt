tensorscope_sources(readers
    TensorFlowFormats.cpp
)
