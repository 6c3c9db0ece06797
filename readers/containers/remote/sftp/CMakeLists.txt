tensorscope_sources(readers
    SftpPackets.cpp
    SftpSession.cpp
    SftpStore.cpp
    SshCommand.cpp
)
