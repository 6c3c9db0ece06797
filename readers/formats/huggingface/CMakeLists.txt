tensorscope_sources(readers
    BaseModel.cpp
    Bert.cpp
    Config.cpp
    Decoder.cpp
    Families.cpp
    Gpt2.cpp
    HuggingFace.cpp
    ModuleGraph.cpp
    Modules.cpp
    Preprocessor.cpp
    Rope.cpp
    Vit.cpp
    Weights.cpp
)

add_subdirectory(tokenizer)
