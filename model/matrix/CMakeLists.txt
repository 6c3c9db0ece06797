tensorscope_sources(model
    Lanczos.cpp
    Matrix.cpp
    ALONE
    RowKernel.cpp
)
