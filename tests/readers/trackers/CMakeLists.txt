tensorscope_suites(readers_tests
    MlflowTest.cpp WandbTest.cpp
)
target_link_libraries(readers_tests PRIVATE SQLite::SQLite3)
