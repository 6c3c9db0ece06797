tensorscope_sources(app
    HugePages.cpp
    Opener.cpp
    Preferences.cpp
    SourceLoader.cpp
)
