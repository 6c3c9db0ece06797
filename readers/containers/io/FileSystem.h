#pragma once

#include "model/core/Error.h"

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace tensorscope {

/// Enough to tell that a file or folder has been replaced or rewritten.
struct FileStamp {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::int64_t modifiedNanoseconds = 0;
    bool isFolder = false;

    bool isSameFile(const FileStamp& other) const { return device == other.device && inode == other.inode; }
    bool operator==(const FileStamp&) const = default;
};

struct FolderEntry {
    enum class Kind { File, Folder, Special, BrokenLink };

    QString name;
    /// For a link, that of its target.
    Kind kind = Kind::File;
    bool isLink = false;

    bool operator==(const FolderEntry&) const = default;
};

using FolderEntries = std::vector<FolderEntry>;

/// A regular file, open for reading. Keep it for one piece of work, never in something long-lived.
class OpenFile {
public:
    virtual ~OpenFile() = default;

    /// As it is now.
    virtual FileStamp stamp() const = 0;
    /// Gives fewer bytes than asked for only at the end of the file.
    virtual std::int64_t readSome(std::int64_t offset, std::int64_t count, std::byte* out) const = 0;
};

/// Where files lie; readers reach it through a Location. It is only ever read, from any thread. Where it
/// cannot tell or cannot read, it throws Error::Kind::Io: that is never absence.
class FileSystem {
public:
    virtual ~FileSystem() = default;

    /// Nothing unless it is a regular file or a folder, or a link to one.
    virtual std::optional<FileStamp> status(const QString& path) const = 0;
    /// In any order. It may throw after it has given some.
    virtual void list(const QString& path, const std::function<void(FolderEntry)>& add) const = 0;
    virtual std::shared_ptr<const OpenFile> open(const QString& path) const = 0;

    /// With every link resolved, where there are links.
    virtual QString resolved(const QString& path) const { return path; }
    /// An extended attribute; empty if the file has none of that name.
    virtual QByteArray attribute(const QString& /*path*/, const char* /*name*/) const { return {}; }
    /// A distant system answers from what it has lately seen. This has it forget that, for all under
    /// `folder`.
    virtual void lookAgain(const QString& /*folder*/) const { }
};

const std::shared_ptr<const FileSystem>& localDisk();

/// For an `errno`.
Error systemError(const QString& path, int code);

} // namespace tensorscope
