#include "readers/io/InputFile.h"

#include <QUtf8StringView>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace tensorscope {
namespace {

constexpr char16_t escapedByteBase = 0xdc00;

FileStamp stampFrom(const struct stat& status)
{
    const std::int64_t modified = status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
    return {status.st_dev, status.st_ino, status.st_size, modified};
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

Error systemError(const QString& path, int code)
{
    if (code == ENOENT)
        return Error(Text::tr("no such file or folder"), path);
    const QString reason = QString::fromStdString(std::generic_category().message(code));
    return Error(Text::tr("cannot be read: %1").arg(reason), path);
}

OpenFile::OpenFile(QString path)
    : m_path(std::move(path))
    , m_descriptor(::open(pathToSystem(m_path).constData(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY))
{
    if (m_descriptor < 0)
        throw systemError(m_path, errno);
    struct stat status { };
    if (::fstat(m_descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        ::close(m_descriptor);
        throw Error(Text::tr("it is not a regular file"), m_path);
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
    struct stat status { };
    if (::stat(pathToSystem(path).constData(), &status) != 0 || !S_ISDIR(status.st_mode))
        return std::nullopt;
    // Losing its permissions empties a folder as far as we can see, and shows only in this time.
    status.st_mtim = status.st_ctim;
    return stampFrom(status);
}

std::optional<FileStamp> stampOf(const QString& path)
{
    struct stat status { };
    if (::stat(pathToSystem(path).constData(), &status) != 0 || !S_ISREG(status.st_mode))
        return std::nullopt;
    return stampFrom(status);
}

ByteRange fileBytes(const QString& path)
{
    return fileBytes(path, OpenFile(path).stamp());
}

ByteRange fileBytes(const QString& path, const FileStamp& stamp)
{
    return ByteRange(std::make_shared<UnchangedFile>(path, stamp));
}

QString folderOf(const QString& path)
{
    const qsizetype slash = path.lastIndexOf('/');
    return slash < 0 ? QString(".") : path.left(std::max<qsizetype>(slash, 1));
}

QString fileNameOf(const QString& path)
{
    return path.mid(path.lastIndexOf('/') + 1);
}

QString pathInside(const QString& folder, const QString& name)
{
    if (name.isEmpty() || name.startsWith('/') || name.contains(QChar(0)) || name.split('/').contains(".."))
        throw Error(
            Text::tr("it refers to \"%1\", outside its own folder, which is never followed").arg(name));
    return folder + '/' + name;
}

QString pathFromSystem(const QByteArray& bytes)
{
    if (bytes.isValidUtf8())
        return QString::fromUtf8(bytes);

    QString path;
    for (qsizetype position = 0; position < bytes.size();) {
        qsizetype length = 1;
        while (length <= 4 && !bytes.mid(position, length).isValidUtf8())
            ++length;
        if (length <= 4) {
            path += QString::fromUtf8(bytes.mid(position, length));
            position += length;
        } else {
            path += QChar(escapedByteBase + std::uint8_t(bytes[position++]));
        }
    }
    return path;
}

QByteArray pathToSystem(const QString& path)
{
    if (path.isValidUtf16())
        return path.toUtf8();

    QByteArray bytes;
    for (qsizetype position = 0; position < path.size(); ++position) {
        if (path[position].isLowSurrogate())
            bytes += char(path[position].unicode() - escapedByteBase);
        else if (path[position].isHighSurrogate())
            bytes += path.mid(position++, 2).toUtf8();
        else
            bytes += path.mid(position, 1).toUtf8();
    }
    return bytes;
}

} // namespace tensorscope
