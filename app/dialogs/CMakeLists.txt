tensorscope_sources(app
    FindDialog.cpp
    HelpDialogs.cpp
    LoginPrompt.cpp
    ManualDialog.cpp
    RawDialog.cpp
    RemoteDialog.cpp
)
