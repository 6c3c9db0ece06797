tensorscope_sources(readers
    Cells.cpp
    TableLayout.cpp
    TextFile.cpp
)
