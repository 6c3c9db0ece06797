tensorscope_sources(views
    CompareOptions.cpp
    ComparePage.cpp
    SidePicker.cpp
)

add_subdirectory(density)
add_subdirectory(drift)
add_subdirectory(tensors)
