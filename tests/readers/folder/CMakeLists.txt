tensorscope_suites(readers_tests
    DataSetsTest.cpp DiscoveryTest.cpp FailingMountTest.cpp
    FolderFormatTest.cpp FollowingTest.cpp LocationTest.cpp TrainingFoldersTest.cpp
    ReleasingTest.cpp
)
tensorscope_benchmark(folder_benchmark SOURCES FolderBenchmark.cpp LIBRARIES readers test_support)

# For FailingMountTest.
target_link_options(readers_tests PRIVATE LINKER:--wrap=stat,--wrap=readdir)
