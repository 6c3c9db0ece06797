tensorscope_sources(views
    CellTable.cpp
    CompareOptions.cpp
    ComparePage.cpp
    CopiesOffer.cpp
    PartingView.cpp
    SidePicker.cpp
)

add_subdirectory(density)
add_subdirectory(distances)
add_subdirectory(drift)
add_subdirectory(tensors)
