tensorscope_suites(readers_tests
    WeightFilesTest.cpp
)
