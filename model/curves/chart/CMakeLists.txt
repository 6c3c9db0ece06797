tensorscope_sources(model
    ChartPicture.cpp
    Picking.cpp
    Trace.cpp
)
