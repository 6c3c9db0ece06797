tensorscope_sources(readers
    ConsoleLog.cpp
    KerasLines.cpp
    StepLines.cpp
    TrainerLines.cpp
)
