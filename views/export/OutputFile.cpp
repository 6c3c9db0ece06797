#include "views/export/OutputFile.h"

#include "model/core/Numbers.h"
#include "views/export/FigureFile.h"

#include <QFileInfo>
#include <QSaveFile>

namespace tensorscope {
namespace {

/// A folder's logs and shards are not listed by path, so inside one, every kind of file that we read counts.
bool mayBeReadFrom(const Source& source, const QString& target)
{
    const QString root = QFileInfo(source.spec.path).canonicalFilePath();
    if (root == target)
        return true;
    static const QStringList neverRead{"png", "svg", "pdf", "ply", "stl", "vti", "md", "wav", "tscope"};
    if (neverRead.contains(suffixOf(target)))
        return false;
    if (source.isFolder && !root.isEmpty() && target.startsWith(root + '/'))
        return true;

    const auto isTarget = [&](const Checkpoint& file) {
        return QFileInfo(file.path).canonicalFilePath() == target;
    };
    for (const RunPointer& run : source.runs) {
        for (const Part& part : run->parts) {
            if (std::ranges::any_of(part.checkpoints, isTarget))
                return true;
        }
    }
    return false;
}

} // namespace

void requireNotASource(const QString& path, const Snapshot& open)
{
    const QString target = QFileInfo(path).canonicalFilePath();
    if (target.isEmpty())
        return;
    for (const SourcePointer& source : open.sources) {
        if (mayBeReadFrom(*source, target)) {
            const QString cause = Text::tr(
                "it belongs to the open source \"%1\", which is never overwritten; choose another name");
            throw Error(cause.arg(source->spec.name), path);
        }
    }
}

void writeOutput(const QString& path, const Snapshot& open, const std::function<void(QIODevice&)>& write)
{
    requireNotASource(path, open);
    const bool existed = QFileInfo::exists(path);
    QSaveFile file(path);
    const Result<void> written = attempt([&] {
        if (!file.open(QIODevice::WriteOnly))
            throw Error(file.errorString());
        write(file);
        // commit() alone would not notice that its last, buffered bytes did not fit.
        if (!file.flush() || !file.commit())
            throw Error(file.errorString());
    });
    if (written)
        return;
    if (file.error() == QFileDevice::NoError)
        throw Error(written.error());
    const QString cause = existed ? Text::tr("cannot be written: %1; the old file is unchanged")
                                  : Text::tr("cannot be written: %1");
    throw Error(cause.arg(written.error().cause()), path);
}

void writeBytes(QIODevice& file, QByteArrayView bytes)
{
    if (!bytes.isEmpty() && file.write(bytes.data(), bytes.size()) != bytes.size())
        throw Error(file.errorString());
}

std::string csvText(const QString& text)
{
    QString cell = text;
    if (!cell.isEmpty() && QStringView(u"=+-@\t\r").contains(cell.front()))
        cell.prepend('\'');
    if (cell.contains(',') || cell.contains('"') || cell.contains('\n') || cell.contains('\r'))
        cell = '"' + cell.replace('"', "\"\"") + '"';
    return cell.toStdString();
}

std::string csvCell(const QString& text)
{
    return parseNumber(text) ? text.trimmed().toStdString() : csvText(text);
}

} // namespace tensorscope
