tensorscope_suites(model_tests
    MatrixTest.cpp
)
add_dependencies(model_tests onednn)
