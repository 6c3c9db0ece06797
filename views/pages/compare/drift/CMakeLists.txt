tensorscope_sources(views
    DriftFigure.cpp
    DriftPicture.cpp
    DriftView.cpp
)
