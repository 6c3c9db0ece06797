tensorscope_suites(window_tests
    RemoteWindowTest.cpp
    S3Test.cpp
    Servers.cpp
    SshTest.cpp
    WebTest.cpp
)
