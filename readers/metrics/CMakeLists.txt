tensorscope_sources(readers
    CsvLog.cpp
    JsonLogs.cpp
    LineTail.cpp
    MetricRows.cpp
)
