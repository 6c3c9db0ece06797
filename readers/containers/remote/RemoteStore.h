#pragma once

#include "readers/containers/io/FileSystem.h"

#include <QMap>

#include <chrono>

namespace tensorscope::remote {

/// The server is out of reach, whatever is asked of it.
class Outage : public Error {
public:
    explicit Outage(QString cause, bool waitsForUser = false)
        : Error(std::move(cause), {}, Kind::Io)
        , needsUser(waitsForUser)
    {
    }

    /// Trying again unasked would only ask for a password again, or lock an account.
    bool needsUser;
};

struct Listing {
    struct Item {
        FolderEntry::Kind kind = FolderEntry::Kind::File;
        bool isLink = false;
        /// Nothing where the listing does not tell.
        std::optional<FileStamp> stamp;
    };

    QMap<QString, Item> items;
    /// Why some are missing.
    std::optional<Error> problem;
};

struct Status {
    /// Nothing if there is no file or folder.
    std::optional<FileStamp> stamp;
    /// Of a folder, where that came with it.
    std::shared_ptr<const Listing> listing;
};

/// One file, which is not opened before it is read. Any thread may use it.
class RemoteFile {
public:
    struct Piece {
        QByteArray bytes;
        /// Of the file that the bytes came from, no earlier than they were read.
        FileStamp stamp;
    };

    virtual ~RemoteFile() = default;
    /// Gives fewer bytes only at the end of the file. `expected` is the stamp that was seen last.
    virtual Piece fetch(std::int64_t offset, std::int64_t count, const FileStamp& expected) = 0;
};

/// One server, asked anew at each call. Its paths begin with `/`, and have no origin. A call throws when its
/// job is stopped.
class RemoteStore {
public:
    virtual ~RemoteStore() = default;

    virtual Status status(const QString& path, bool isLikelyFolder) = 0;
    virtual Listing list(const QString& path) = 0;
    virtual std::unique_ptr<RemoteFile> open(const QString& path) = 0;
    virtual QString resolved(const QString& path) { return path; }
};

/// How often a wait for a server looks whether its job has been stopped.
inline constexpr std::chrono::milliseconds stopCheckPause(50);
/// A server that says nothing for this long is given up.
inline constexpr std::chrono::seconds longestSilence(30);
inline constexpr qsizetype mostListedEntries = 5'000'000;

} // namespace tensorscope::remote
