tensorscope_suites(readers_tests
    TokenizerTest.cpp
    TransformerTest.cpp
)
