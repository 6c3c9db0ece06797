tensorscope_sources(views
    DensityPage.cpp
)
