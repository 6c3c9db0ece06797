tensorscope_suites(readers_tests
    DiscoveryTest.cpp
    FollowingTest.cpp
)
tensorscope_benchmark(folder_benchmark SOURCES FolderBenchmark.cpp LIBRARIES readers test_support)
