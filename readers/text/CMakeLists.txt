tensorscope_sources(readers
    Cells.cpp
    Matrix.cpp
    PrintedTensors.cpp
    PrintedValues.cpp
    TableLayout.cpp
    TextFile.cpp
)
