tensorscope_sources(app
    FindDialog.cpp
    HelpDialogs.cpp
    RawDialog.cpp
)
