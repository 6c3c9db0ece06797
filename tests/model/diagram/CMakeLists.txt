tensorscope_suites(model_tests
    DiagramTest.cpp
    DotTest.cpp
)
