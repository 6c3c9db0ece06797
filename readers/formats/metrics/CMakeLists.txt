tensorscope_sources(readers
    CsvLog.cpp
    EpochOffsets.cpp
    JsonLogs.cpp
    LineTail.cpp
    MetricRows.cpp
    WallTime.cpp
)
