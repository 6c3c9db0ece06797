tensorscope_sources(views
    Pane.cpp
    Refinement.cpp
    ResolvedSpec.cpp
    SlicePane.cpp
    SlicePicture.cpp
    SlicePlot.cpp
)
