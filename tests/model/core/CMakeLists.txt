tensorscope_suites(model_tests
    JobTest.cpp
    NamesTest.cpp
    NumbersTest.cpp
)
