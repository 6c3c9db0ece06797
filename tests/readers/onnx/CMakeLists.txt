tensorscope_suites(readers_tests
    OnnxAgreementTest.cpp
    OnnxGraphTest.cpp
)
