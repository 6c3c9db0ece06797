tensorscope_sources(model
    LoggedHistogram.cpp
    LoggedValues.cpp
    Ridges.cpp
)
