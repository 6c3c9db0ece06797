tensorscope_sources(views
    TensorPage.cpp
)
