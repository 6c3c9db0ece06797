#include "model/core/Paths.h"

#include <QStringList>

#include <filesystem>

namespace tensorscope {
namespace {

constexpr char16_t escapedByteBase = 0xdc00;

std::filesystem::path systemPath(const QString& path)
{
    return pathToSystem(path).toStdString();
}

QString pathText(const std::filesystem::path& path)
{
    return pathFromSystem(QByteArray::fromStdString(path.string()));
}

} // namespace

QString folderOf(const QString& path)
{
    const qsizetype slash = path.lastIndexOf('/');
    return slash < 0 ? QString(".") : path.left(std::max<qsizetype>(slash, 1));
}

QString fileNameOf(const QString& path)
{
    return path.mid(path.lastIndexOf('/') + 1);
}

QString childPath(const QString& folder, const QString& name)
{
    if (folder == u".")
        return name;
    return folder.endsWith('/') ? folder + name : folder + '/' + name;
}

bool isAtOrUnder(const QString& path, const QString& folder)
{
    return folder == u"." || folder == u"/"
        || (path.startsWith(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

QString absolutePath(const QString& path)
{
    std::error_code failure;
    QString whole = path.startsWith('/') ? "/" : pathText(std::filesystem::current_path());
    for (const QString& name : path.split('/', Qt::SkipEmptyParts)) {
        if (name == u".")
            continue;
        const bool leavesLink = name == u".." && std::filesystem::is_symlink(systemPath(whole), failure);
        // After a link that leads nowhere the name stays, so that opening the path fails as it should.
        if (name != u".." || whole.endsWith(u"/..") || (leavesLink && !pathExists(whole)))
            whole = childPath(whole, name);
        else
            whole = folderOf(leavesLink ? realPath(whole) : whole);
    }
    return whole;
}

QString realPath(const QString& path)
{
    std::error_code failure;
    const std::filesystem::path real = std::filesystem::weakly_canonical(systemPath(path), failure);
    return failure ? path : pathText(real);
}

bool pathExists(const QString& path)
{
    std::error_code failure;
    return std::filesystem::exists(systemPath(path), failure);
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
