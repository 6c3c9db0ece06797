tensorscope_sources(readers
    Matrix.cpp
    PrintedFinder.cpp
    PrintedLibtorch.cpp
    PrintedOrTable.cpp
    PrintedTensors.cpp
    PrintedValues.cpp
)
