tensorscope_sources(app
    CommandLine.cpp
    Help.cpp
)
