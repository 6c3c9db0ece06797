tensorscope_suites(readers_tests
    ConsoleLogTest.cpp FrameworkLogsTest.cpp MetricLogsTest.cpp
)
