tensorscope_suites(readers_tests
    ConsoleLogTest.cpp
    FrameworkLogsTest.cpp
    JsonRowsTest.cpp
    MetricLogsTest.cpp
)
