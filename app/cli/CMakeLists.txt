tensorscope_sources(app
    Command.cpp
    Console.cpp
    JsonWriter.cpp
    TextTable.cpp
)
