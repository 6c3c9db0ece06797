tensorscope_sources(readers
    NewestStep.cpp
    OpenedDatabase.cpp
    OpenedFile.cpp
    OpenedFolder.cpp
    SourceReader.cpp
)

add_subdirectory(files)
add_subdirectory(layouts)
add_subdirectory(runs)
add_subdirectory(walk)
