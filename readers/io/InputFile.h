#pragma once

#include "model/core/Error.h"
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

/// Nothing unless it is a folder, or a link to one.
std::optional<FileStamp> folderStampOf(const QString& path);
/// Nothing unless it is a regular file, or a link to one.
std::optional<FileStamp> stampOf(const QString& path);

/// For an `errno`.
Error systemError(const QString& path, int code);

/// The file as it is now. A later read throws Error::Kind::Changed if it has been rewritten since.
ByteRange fileBytes(const QString& path);
/// The file as it was when it had that stamp.
ByteRange fileBytes(const QString& path, const FileStamp& stamp);

/// `a/b` and `c.pt` of `a/b/c.pt`. Unlike QFileInfo, they leave every character as it is.
QString folderOf(const QString& path);
QString fileNameOf(const QString& path);

/// The path of a file that another names, such as a shard. Throws if `name` is absolute or leaves `folder`.
QString pathInside(const QString& folder, const QString& name);

/// File names are UTF-8 in every locale. A byte that is not valid UTF-8 becomes a lone surrogate, and back.
QString pathFromSystem(const QByteArray& bytes);
QByteArray pathToSystem(const QString& path);

} // namespace tensorscope
