tensorscope_suites(window_tests
    FigureLayoutTest.cpp
    HairlineLayerTest.cpp
)
