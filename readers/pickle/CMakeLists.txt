tensorscope_sources(readers
    Pickle.cpp
    Unpickler.cpp
)
