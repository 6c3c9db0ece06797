tensorscope_sources(readers
    Database.cpp
    DatabaseFile.cpp
)
