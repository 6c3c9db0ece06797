tensorscope_sources(readers
    Access.cpp
    BlockCache.cpp
    RecentAnswers.cpp
    RemoteSystem.cpp
    Remotes.cpp
)

add_subdirectory(http)
add_subdirectory(sftp)
