tensorscope_sources(model
    AxisScale.cpp
    ChartPicture.cpp
    Picking.cpp
    Trace.cpp
)
