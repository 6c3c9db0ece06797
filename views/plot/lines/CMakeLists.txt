tensorscope_sources(views
    Clipping.cpp
    CurvePainter.cpp
    HairlineLayer.cpp
)
