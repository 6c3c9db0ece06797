tensorscope_suites(window_tests
    LanguageViewsTest.cpp
    ModelInputTest.cpp
    ReportsTest.cpp
)
