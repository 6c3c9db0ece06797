#pragma once

#include "readers/containers/remote/RemoteStore.h"

// Version 3 of SFTP (draft-ietf-secsh-filexfer-02), which OpenSSH speaks. A packet is its length, its type,
// the request's number and its fields; all is big-endian, and a string follows its length.
namespace tensorscope::remote::sftp {

/// None of them writes.
enum class Request : std::uint8_t {
    Init = 1,
    Open = 3,
    Close = 4,
    Read = 5,
    FileStatus = 8,
    OpenFolder = 11,
    ReadFolder = 12,
    RealPath = 16,
    PathStatus = 17,
};

QByteArray number32(std::uint32_t value);
QByteArray number64(std::uint64_t value);
QByteArray string(const QByteArray& bytes);
/// Init has the version in place of a number.
QByteArray packet(Request request, std::uint32_t number, const QByteArray& fields);

struct Attributes {
    /// Special where the server does not say.
    FolderEntry::Kind kind = FolderEntry::Kind::Special;
    bool isLink = false;
    /// Nothing unless it is a file or a folder.
    std::optional<FileStamp> stamp;
};

/// Each way to read it throws the server's refusal, if it is one, and throws if it is of another type.
struct Reply {
    std::uint8_t type = 0;
    std::uint32_t number = 0;
    QByteArray fields;

    bool isVersion() const;
    /// Of a file or a listing.
    bool isEnd() const;
    bool isNoSuchFile() const;

    QByteArray handle() const;
    QByteArray data() const;
    Attributes attributes() const;
    std::vector<std::pair<QByteArray, Attributes>> names() const;
};

/// Removes the whole packets from the front of what was received. Throws if it is no SFTP.
std::vector<Reply> takeReplies(QByteArray& received);

} // namespace tensorscope::remote::sftp
