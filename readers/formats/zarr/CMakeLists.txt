tensorscope_sources(readers
    ArrayDescription.cpp
    FillValue.cpp
    ZarrArray.cpp
    ZarrStore.cpp
)
