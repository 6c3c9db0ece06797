#include "support/Fixtures.h"

#include <QDirIterator>

namespace tensorscope::testing {
namespace {

QString writeTo(const QString& path, const QByteArray& bytes, QIODevice::OpenMode mode)
{
    QDir().mkpath(QFileInfo(path).path());
    QFile file(path);
    if (!file.open(mode) || file.write(bytes) != bytes.size())
        qFatal("Cannot write %s", qPrintable(path));
    return path;
}

} // namespace

QString fixture(const QString& relativePath)
{
    return QDir::cleanPath(TENSORSCOPE_SOURCE_DIR "/tests/fixtures/" + relativePath);
}

QString demoPath(const QString& relativePath)
{
    return QDir::cleanPath(TENSORSCOPE_SOURCE_DIR "/resources/demo/" + relativePath);
}

QByteArray contentsOf(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(file.errorString(), path);
    return file.readAll();
}

QString writeFile(const QString& path, const QByteArray& bytes)
{
    return writeTo(path, bytes, QIODevice::WriteOnly);
}

QString appendToFile(const QString& path, const QByteArray& bytes)
{
    return writeTo(path, bytes, QIODevice::Append);
}

QString Scratch::path(const QString& relativePath) const
{
    return QDir::cleanPath(m_folder.path() + '/' + relativePath);
}

QString Scratch::write(const QString& relativePath, const QByteArray& bytes) const
{
    return writeFile(path(relativePath), bytes);
}

QString Scratch::append(const QString& relativePath, const QByteArray& bytes) const
{
    return appendToFile(path(relativePath), bytes);
}

QString Scratch::copy(const QString& from, const QString& relativePath) const
{
    if (!QFileInfo(from).isDir())
        return write(relativePath, contentsOf(from));
    for (QDirIterator files(from, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
         files.hasNext();) {
        const QString file = files.next();
        write(relativePath + '/' + QDir(from).relativeFilePath(file), contentsOf(file));
    }
    return path(relativePath);
}

} // namespace tensorscope::testing
