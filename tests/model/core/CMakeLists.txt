tensorscope_suites(model_tests
    JobTest.cpp
    NameSetTest.cpp
    NamesTest.cpp
    NumbersTest.cpp
    TagOrderTest.cpp
)
