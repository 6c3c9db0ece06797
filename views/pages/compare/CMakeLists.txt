tensorscope_sources(views
    CompareOptions.cpp
    ComparePage.cpp
    PartingView.cpp
    SidePicker.cpp
)

add_subdirectory(density)
add_subdirectory(drift)
add_subdirectory(tensors)
