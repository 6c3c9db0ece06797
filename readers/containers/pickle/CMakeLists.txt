tensorscope_sources(readers
    Instruction.cpp
    Pickle.cpp
    Recycler.cpp
    Unpickler.cpp
)
