tensorscope_sources(views
    ComparePage.cpp
)
