#pragma once

#include "readers/containers/remote/RemoteStore.h"
#include "readers/containers/remote/http/Http.h"

#include <QCache>
#include <QDateTime>

#include <mutex>

namespace tensorscope::remote {

/// Its time is whole seconds, so the entity tag stands in for the nanoseconds.
FileStamp httpStamp(std::int64_t size, const QDateTime& modified, QByteArray tag);

/// The files of one HTTP server, read by ranges. From a server that ignores them, a small file is kept whole,
/// and a large one is refused. Any thread may use it.
class RangedFiles {
public:
    /// Gets a path, with these headers and this limit.
    using Get = std::function<HttpResponse(const QString& path, HttpRequest request)>;

    explicit RangedFiles(Get get);

    /// Gives the response if it is no success.
    tl::expected<FileStamp, HttpResponse> stamp(const QString& path);
    std::unique_ptr<RemoteFile> open(const QString& path);

private:
    class File;
    struct WholeFile {
        RemoteFile::Piece piece;
        /// Headers that have the server say if it is unchanged.
        QByteArrayList conditions;
    };

    tl::expected<RemoteFile::Piece, HttpResponse> fetch(const QString& path, std::int64_t offset,
                                                        std::int64_t count);
    std::optional<WholeFile> keptWhole(const QString& path);

    Get m_get;
    std::mutex m_mutex;
    QCache<QString, WholeFile> m_wholeFiles;
};

} // namespace tensorscope::remote
