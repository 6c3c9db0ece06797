tensorscope_sources(readers
    NgpSnapshot.cpp
)
