tensorscope_suites(readers_tests
    FolderCheckpointTest.cpp
    RankFormatsTest.cpp
    ZarrTest.cpp
)
tensorscope_benchmark(sharded_benchmark SOURCES ShardedBenchmark.cpp LIBRARIES readers test_support)
