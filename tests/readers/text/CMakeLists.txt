tensorscope_suites(readers_tests
    TextTensorsTest.cpp
)
