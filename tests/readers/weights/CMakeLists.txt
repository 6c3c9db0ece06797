tensorscope_suites(readers_tests
    EncodedWeightsTest.cpp
    OtherModelFilesTest.cpp
    WeightFilesTest.cpp
)
