tensorscope_sources(model
    SweepAxis.cpp
    SweepChart.cpp
)
