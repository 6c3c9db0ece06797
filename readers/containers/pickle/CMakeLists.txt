tensorscope_sources(readers
    Instruction.cpp
    Pickle.cpp
    Unpickler.cpp
)
