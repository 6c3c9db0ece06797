tensorscope_suites(readers_tests
    PictureTest.cpp
)
target_link_libraries(readers_tests PRIVATE Qt6::Gui)
