tensorscope_sources(readers
    CsvLog.cpp
    EpochOffsets.cpp
    JsonHistory.cpp
    JsonLines.cpp
    JsonRow.cpp
    LineTail.cpp
    LoggedLists.cpp
    MetricRows.cpp
    MmcvRows.cpp
    MonitorLog.cpp
    PickledHistory.cpp
    PlainRows.cpp
    WallTime.cpp
    YoloResults.cpp
)
target_link_libraries(readers PRIVATE $<LINK_ONLY:simdjson::simdjson>)
