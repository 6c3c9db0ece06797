#pragma once

#include "model/core/Error.h"
#include "model/core/Paths.h"
#include "model/tensor/ByteSource.h"

#include <optional>

// Input is only ever opened read-only, for the length of one call, and read with pread: savers truncate
// and rewrite their files, and a lost page of a mapping would be a SIGBUS.
namespace tensorscope {

/// Enough to tell that a file has been replaced or rewritten.
struct FileStamp {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::int64_t modifiedNanoseconds = 0;

    bool isSameFile(const FileStamp& other) const { return device == other.device && inode == other.inode; }
    bool operator==(const FileStamp&) const = default;
};

/// A regular file, open for reading. Keep it for one piece of work, never in something long-lived.
class OpenFile {
public:
    /// Throws, with the system's reason. A FIFO or a device is refused without blocking.
    explicit OpenFile(QString path);
    ~OpenFile();
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    FileStamp stamp() const;
    /// Gives fewer bytes than asked for only at the end of the file.
    std::int64_t readSome(std::int64_t offset, std::int64_t count, std::byte* out) const;

private:
    QString m_path;
    int m_descriptor;
};

/// Nothing unless it is a folder, or a link to one. Throws if the system cannot tell.
std::optional<FileStamp> folderStampOf(const QString& path);
/// The same for a regular file.
std::optional<FileStamp> stampOf(const QString& path);

/// Whether an `errno` says that nothing is at a path, rather than that the system could not tell.
bool meansAbsence(int code);
/// For an `errno`.
Error systemError(const QString& path, int code);

/// The file as it is now. A later read throws Error::Kind::Changed if it has been rewritten since.
ByteRange fileBytes(const QString& path);
/// The file as it was when it had that stamp.
ByteRange fileBytes(const QString& path, const FileStamp& stamp);

/// The path of a file that another names, such as a shard. Throws if `name` is absolute or leaves `folder`.
QString pathInside(const QString& folder, const QString& name);

} // namespace tensorscope
