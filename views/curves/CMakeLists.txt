tensorscope_sources(views
    CurvesPage.cpp
)
