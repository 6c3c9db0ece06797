#include "app/files/OutputFile.h"

#include "app/files/OutputGuard.h"
#include "model/core/Paths.h"
#include "readers/folders/files/OwnExports.h"

#include <QFile>
#include <QSaveFile>

#include <filesystem>

namespace tensorscope {
namespace {

/// Throws what `write` does, unless it is the file that failed.
void fillOutput(QFileDevice& file, const QString& path, const QString& failure,
                const std::function<void(QIODevice&)>& write)
{
    const Result<void> written = attempt([&] {
        if (!file.open(QIODevice::WriteOnly))
            throw Error(file.errorString());
        write(file);
        auto* const saved = qobject_cast<QSaveFile*>(&file);
        // commit() alone would not notice that its last, buffered bytes did not fit.
        if (!file.flush() || (saved && !saved->commit()))
            throw Error(file.errorString());
    });
    if (!written && file.error() == QFileDevice::NoError)
        throw Error(written.error());
    if (!written)
        throw Error(failure.arg(written.error().cause()), path, Error::Kind::Io);
}

} // namespace

void writeOutput(const QString& path, const Snapshot& open, const std::function<void(QIODevice&)>& write)
{
    using std::filesystem::file_type;
    const QString failure = Text::tr("cannot be written: %1");
    const QString target = realPath(absolutePath(path));
    if (isRemotePath(target))
        throw Error(failure.arg(Text::tr("servers are only read")), path, Error::Kind::Io);
    if (!target.isValidUtf16())
        throw Error(failure.arg(Text::tr("its path is not UTF-8")), path, Error::Kind::Io);

    std::error_code unknown;
    const file_type type = std::filesystem::status(absolutePath(path).toStdString(), unknown).type();
    if (type == file_type::block || type == file_type::socket)
        throw Error(failure.arg(Text::tr("it is not a regular file")), path, Error::Kind::Io);
    // A rename would put a file in the place of /dev/null or of a pipe.
    if (type == file_type::character || type == file_type::fifo) {
        QFile stream(absolutePath(path));
        return fillOutput(stream, path, failure, write);
    }

    requireReplaceable(path, open);
    QSaveFile file(target);
    fillOutput(file, path,
               type == file_type::regular ? failure + Text::tr("; the old file is unchanged") : failure,
               write);
    markAsExport(target);
}

} // namespace tensorscope
