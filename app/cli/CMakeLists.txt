tensorscope_sources(app
    Command.cpp
    CommandLine.cpp
    Console.cpp
    Help.cpp
    JsonWriter.cpp
    TextTable.cpp
)
