tensorscope_sources(views
    TensorOptions.cpp
    TensorPage.cpp
    ValueTable.cpp
)
