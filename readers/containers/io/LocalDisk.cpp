#include "model/core/Paths.h"
#include "readers/containers/io/FileSystem.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace tensorscope {
namespace {

/// Whether an `errno` says that nothing is at a path, rather than that the system could not tell.
bool meansAbsence(int code)
{
    return code == ENOENT || code == ENOTDIR || code == ELOOP || code == ENAMETOOLONG;
}

FileStamp stampFrom(const struct stat& status)
{
    // Losing its permissions empties a folder as far as we can see, and shows only in its change time.
    const bool isFolder = S_ISDIR(status.st_mode);
    const timespec& time = isFolder ? status.st_ctim : status.st_mtim;
    return {status.st_dev, status.st_ino, status.st_size, time.tv_sec * 1'000'000'000 + time.tv_nsec,
            isFolder};
}

FolderEntry describeEntry(DIR* folder, const dirent& entry)
{
    FolderEntry described{pathFromSystem(entry.d_name)};
    int type = entry.d_type;
    struct stat status { };
    // Some network file systems leave the type out of a listing.
    if (type == DT_UNKNOWN && ::fstatat(::dirfd(folder), entry.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        type = IFTODT(status.st_mode);
    described.isLink = type == DT_LNK;
    if (described.isLink && ::fstatat(::dirfd(folder), entry.d_name, &status, 0) == 0)
        type = IFTODT(status.st_mode);
    else if (described.isLink && !meansAbsence(errno))
        type = DT_UNKNOWN; // It is listed as a file, so that looking at it names the fault.

    if (type == DT_DIR)
        described.kind = FolderEntry::Kind::Folder;
    else if (type == DT_LNK)
        described.kind = FolderEntry::Kind::BrokenLink;
    else if (type != DT_REG && type != DT_UNKNOWN)
        described.kind = FolderEntry::Kind::Special;
    return described;
}

/// It is read with pread: savers truncate and rewrite their files, and a lost page of a mapping would be a
/// SIGBUS.
class LocalFile : public OpenFile {
public:
    /// A FIFO or a device is refused without blocking.
    explicit LocalFile(QString path)
        : m_path(std::move(path))
        , m_descriptor(::open(pathToSystem(m_path).constData(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY))
    {
        if (m_descriptor < 0)
            throw systemError(m_path, errno);
        struct stat status { };
        const int code = ::fstat(m_descriptor, &status) == 0 ? 0 : errno;
        if (code != 0 || !S_ISREG(status.st_mode)) {
            ::close(m_descriptor);
            throw code != 0 ? systemError(m_path, code) : Error(Text::tr("it is not a regular file"), m_path);
        }
    }

    ~LocalFile() override { ::close(m_descriptor); }

    FileStamp stamp() const override
    {
        struct stat status { };
        if (::fstat(m_descriptor, &status) != 0)
            throw systemError(m_path, errno);
        return stampFrom(status);
    }

    std::int64_t readSome(std::int64_t offset, std::int64_t count, std::byte* out) const override
    {
        std::int64_t done = 0;
        while (done < count) {
            const ssize_t got = ::pread(m_descriptor, out + done, count - done, offset + done);
            if (got == 0)
                break;
            if (got > 0)
                done += got;
            else if (errno != EINTR)
                throw systemError(m_path, errno);
        }
        return done;
    }

private:
    QString m_path;
    int m_descriptor;
};

class LocalDisk : public FileSystem {
public:
    std::optional<FileStamp> status(const QString& path) const override
    {
        struct stat found { };
        if (::stat(pathToSystem(path).constData(), &found) != 0) {
            if (const int code = errno; !meansAbsence(code))
                throw systemError(path, code);
            return std::nullopt;
        }
        return S_ISREG(found.st_mode) || S_ISDIR(found.st_mode) ? std::optional(stampFrom(found))
                                                                : std::nullopt;
    }

    void list(const QString& path, const std::function<void(FolderEntry)>& add) const override
    {
        const auto close = [](DIR* opened) { ::closedir(opened); };
        const std::unique_ptr<DIR, decltype(close)> folder(::opendir(pathToSystem(path).constData()), close);
        if (!folder)
            throw systemError(path, errno);

        // Only errno tells a failure from the end.
        const auto next = [&] {
            errno = 0;
            return ::readdir(folder.get());
        };
        while (const dirent* entry = next()) {
            if (const std::string_view name = entry->d_name; name != "." && name != "..")
                add(describeEntry(folder.get(), *entry));
        }
        if (errno != 0)
            throw systemError(path, errno);
    }

    std::shared_ptr<const OpenFile> open(const QString& path) const override
    {
        return std::make_shared<LocalFile>(path);
    }

    QString resolved(const QString& path) const override { return realPath(path); }

    QByteArray attribute(const QString& path, const char* name) const override
    {
        std::array<char, 256> value{};
        const ssize_t size = ::getxattr(pathToSystem(path).constData(), name, value.data(), value.size());
        return {value.data(), std::max<ssize_t>(size, 0)};
    }
};

} // namespace

const std::shared_ptr<const FileSystem>& localDisk()
{
    static const std::shared_ptr<const FileSystem> disk = std::make_shared<LocalDisk>();
    return disk;
}

Error systemError(const QString& path, int code)
{
    if (code == ENOENT)
        return Error(Text::tr("no such file or folder"), path);
    const QString reason = QString::fromStdString(std::generic_category().message(code));
    return Error(Text::tr("cannot be read: %1").arg(reason), path,
                 meansAbsence(code) ? Error::Kind::Failed : Error::Kind::Io);
}

} // namespace tensorscope
