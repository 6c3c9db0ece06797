tensorscope_suites(readers_tests
    ExportedProgramTest.cpp
    PythonFilesTest.cpp
)
