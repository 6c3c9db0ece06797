tensorscope_sources(views
    Clipping.cpp
    Crowd.cpp
    CurvePainter.cpp
    HairlineLayer.cpp
)
