tensorscope_sources(model
    Architectures.cpp
    Resnet.cpp
    ResnetLayout.cpp
)
