tensorscope_sources(views
    DataWriters.cpp
    FigureFile.cpp
    FigureOptions.cpp
    FigureRecipe.cpp
    OutputFile.cpp
    Table.cpp
)
