#include "model/core/Paths.h"

#include <QDir>
#include <QRegularExpression>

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

qsizetype originLength(const QString& path)
{
    if (path.startsWith('/'))
        return 0;
    for (const QStringView scheme : {u"ssh://", u"s3://", u"https://", u"http://"}) {
        if (path.startsWith(scheme, Qt::CaseInsensitive)) {
            const qsizetype slash = path.indexOf('/', scheme.size());
            return slash < 0 ? path.size() : slash;
        }
    }
    return 0;
}

} // namespace

QString originOf(const QString& path)
{
    const QString origin = path.left(originLength(path));
    const qsizetype colon = origin.indexOf(':');
    return origin.left(colon).toLower() + origin.mid(colon);
}

bool isRemotePath(const QString& path)
{
    return originLength(path) > 0;
}

bool isAbsolutePath(const QString& path)
{
    return path.startsWith('/') || isRemotePath(path);
}

QString meantPath(const QString& typed)
{
    static const QRegularExpression hostAndPath(R"(\A((?:[^/:]+@)?\[[^/\]]+\]|[^/:]+):(?!//)(.*)\z)",
                                                QRegularExpression::DotMatchesEverythingOption);
    const QRegularExpressionMatch match = hostAndPath.match(typed);
    // A TensorFlow checkpoint is named by a prefix of its files.
    if (!match.hasMatch() || pathExists(typed.section('/', 0, 0)) || pathExists(typed + ".index"))
        return absolutePath(typed);
    const QString path = match.captured(2);
    const QString start = path.startsWith('/') ? "" : path.section('/', 0, 0) == u"~" ? "/" : "/~/";
    return absolutePath("ssh://" + match.captured(1) + start + path);
}

QString folderOf(const QString& path)
{
    const qsizetype root = originLength(path) + 1;
    const qsizetype slash = path.lastIndexOf('/');
    return slash < 0 ? QString(".") : path.left(std::max(slash, root));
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
        || (path.startsWith(folder)
            && (path.size() == folder.size() || path[folder.size()] == '/' || folder.endsWith('/')));
}

QString absolutePath(const QString& path)
{
    if (isRemotePath(path))
        return cleanPath(path);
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
    if (isRemotePath(path))
        return path;
    std::error_code failure;
    const std::filesystem::path real = std::filesystem::weakly_canonical(systemPath(path), failure);
    return failure ? path : pathText(real);
}

bool pathExists(const QString& path)
{
    std::error_code failure;
    return std::filesystem::exists(systemPath(path), failure);
}

QString cleanPath(const QString& path)
{
    const QString origin = originOf(path);
    if (origin.isEmpty())
        return QDir::cleanPath(path);
    const QString rest = path.sliced(origin.size());
    // The home folder stays, as only the server knows what lies above it.
    if (!origin.startsWith(u"ssh") || !(rest + '/').startsWith(u"/~/"))
        return origin + QDir::cleanPath('/' + rest);
    const QString inHome = QDir::cleanPath("./" + rest.sliced(2));
    return origin + (inHome == u"." ? "/~" : "/~/" + inHome);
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
