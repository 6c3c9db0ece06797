tensorscope_sources(readers
    MatArrays.cpp
    MatFormat.cpp
    MatVersion5.cpp
    MatVersion73.cpp
)
