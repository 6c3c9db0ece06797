tensorscope_suites(readers_tests
    MetricLogsTest.cpp
)
