tensorscope_sources(readers
    History.cpp
    JsonRun.cpp
    RecordLog.cpp
    Records.cpp
    RunFile.cpp
    RunTexts.cpp
)
