tensorscope_suites(readers_tests
    ContainersTest.cpp
)
