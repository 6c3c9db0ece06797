#include "readers/containers/io/InputFile.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace tensorscope {
namespace {

FileStamp stampFrom(const struct stat& status)
{
    const std::int64_t modified = status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
    return {status.st_dev, status.st_ino, status.st_size, modified};
}

std::optional<struct stat> statusOf(const QString& path)
{
    struct stat status { };
    if (::stat(pathToSystem(path).constData(), &status) == 0)
        return status;
    if (const int code = errno; !meansAbsence(code))
        throw systemError(path, code);
    return std::nullopt;
}

class UnchangedFile : public ByteSource {
public:
    UnchangedFile(QString path, const FileStamp& stamp)
        : m_path(std::move(path))
        , m_stamp(stamp)
    {
    }

    std::int64_t size() const override { return m_stamp.size; }
    QString path() const override { return m_path; }

    void read(std::int64_t offset, std::int64_t count, std::byte* out) const override
    {
        const OpenFile file(m_path);
        // The stamp is taken after the read, so that a write during it shows too.
        if (file.readSome(offset, count, out) != count || file.stamp() != m_stamp)
            throw Error(Text::tr("the file changed while it was being read"), m_path, Error::Kind::Changed);
    }

private:
    QString m_path;
    FileStamp m_stamp;
};

} // namespace

bool meansAbsence(int code)
{
    return code == ENOENT || code == ENOTDIR || code == ELOOP || code == ENAMETOOLONG;
}

Error systemError(const QString& path, int code)
{
    if (code == ENOENT)
        return Error(Text::tr("no such file or folder"), path);
    const QString reason = QString::fromStdString(std::generic_category().message(code));
    return Error(Text::tr("cannot be read: %1").arg(reason), path,
                 meansAbsence(code) ? Error::Kind::Failed : Error::Kind::Io);
}

OpenFile::OpenFile(QString path)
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

OpenFile::~OpenFile()
{
    ::close(m_descriptor);
}

FileStamp OpenFile::stamp() const
{
    struct stat status { };
    if (::fstat(m_descriptor, &status) != 0)
        throw systemError(m_path, errno);
    return stampFrom(status);
}

std::int64_t OpenFile::readSome(std::int64_t offset, std::int64_t count, std::byte* out) const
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

std::optional<FileStamp> folderStampOf(const QString& path)
{
    std::optional<struct stat> status = statusOf(path);
    if (!status || !S_ISDIR(status->st_mode))
        return std::nullopt;
    // Losing its permissions empties a folder as far as we can see, and shows only in this time.
    status->st_mtim = status->st_ctim;
    return stampFrom(*status);
}

std::optional<FileStamp> stampOf(const QString& path)
{
    const std::optional<struct stat> status = statusOf(path);
    return status && S_ISREG(status->st_mode) ? std::optional(stampFrom(*status)) : std::nullopt;
}

ByteRange fileBytes(const QString& path)
{
    return fileBytes(path, OpenFile(path).stamp());
}

ByteRange fileBytes(const QString& path, const FileStamp& stamp)
{
    return ByteRange(std::make_shared<UnchangedFile>(path, stamp));
}

QString pathInside(const QString& folder, const QString& name)
{
    if (name.isEmpty() || name.startsWith('/') || name.contains(QChar(0)) || name.split('/').contains(".."))
        throw Error(
            Text::tr("it refers to \"%1\", outside its own folder, which is never followed").arg(name));
    return folder + '/' + name;
}

} // namespace tensorscope
