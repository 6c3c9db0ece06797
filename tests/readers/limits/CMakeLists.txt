tensorscope_suites(readers_tests
    Excesses.cpp
    LimitsTest.cpp
    OtherFilesTest.cpp
)
tensorscope_benchmark(limits_benchmark SOURCES LimitsBenchmark.cpp Excesses.cpp
                      LIBRARIES readers test_support PkgConfig::HDF5)
add_dependencies(limits_benchmark tensorscope)
