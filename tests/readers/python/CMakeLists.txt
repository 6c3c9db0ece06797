tensorscope_suites(readers_tests
    PythonFilesTest.cpp
)
