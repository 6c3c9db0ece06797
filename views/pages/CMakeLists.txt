tensorscope_sources(views
    Page.cpp
    PageKinds.cpp
)

add_subdirectory(compare)
add_subdirectory(curves)
add_subdirectory(density)
add_subdirectory(layers)
add_subdirectory(tensor)
