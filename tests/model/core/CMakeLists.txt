tensorscope_suites(model_tests
    NamesTest.cpp
)
