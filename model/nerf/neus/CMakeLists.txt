tensorscope_sources(model
    DistanceNetwork.cpp
    Neus.cpp
)
