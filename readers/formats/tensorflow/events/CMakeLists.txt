tensorscope_sources(readers
    EventDecoder.cpp
    EventTail.cpp
    EventValues.cpp
    ScalarLayout.cpp
    SummaryMeaning.cpp
)
