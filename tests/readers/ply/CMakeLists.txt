tensorscope_suites(readers_tests
    PlyTest.cpp
)
