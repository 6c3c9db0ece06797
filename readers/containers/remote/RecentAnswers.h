#pragma once

#include "readers/containers/remote/RemoteStore.h"

#include <QSet>

#include <map>
#include <mutex>

namespace tensorscope::remote {

/// What one server has said in the last seconds. A folder's listing answers for the files in it, present or
/// not. Any thread may use it.
///
/// SFTP's times are whole seconds, so a file that is rewritten in the second in which it was seen may keep
/// its stamp. Such a file's stamp is given one nanosecond less until forgetUnder() finds it old enough, which
/// has a window read it once more, and never disturbs a command.
class RecentAnswers {
public:
    /// Nothing if it is not known; an empty answer if the path is known not to exist.
    std::optional<std::optional<FileStamp>> stamp(const QString& path);
    std::shared_ptr<const Listing> listing(const QString& folder);
    /// However long ago that was seen.
    bool wasFolder(const QString& path);
    bool isResolved(const QString& path);

    /// Gives the stamp, as stamp() will.
    std::optional<FileStamp> note(const QString& path, const Status& status);
    void note(const QString& folder, const std::shared_ptr<const Listing>& listing);
    /// A path with no link in it, which holds for the folders above it too.
    void noteResolved(QString path);

    void forget(const QString& path);
    void forgetUnder(const QString& folder);

    /// Whether a stamp from the server is that which was given out.
    static bool isSameVersion(FileStamp fromServer, const FileStamp& given);

private:
    using Clock = std::chrono::steady_clock;

    template <class T>
    struct Timed {
        T value;
        Clock::time_point seenAt = Clock::now();

        bool isFresh() const { return Clock::now() - seenAt < std::chrono::seconds(10); }
    };

    std::optional<FileStamp> givenOut(const QString& path, std::optional<FileStamp> stamp);

    std::mutex m_mutex;
    std::map<QString, Timed<std::optional<FileStamp>>> m_stamps;
    std::map<QString, Timed<std::shared_ptr<const Listing>>> m_listings;
    /// The files that were young when they were seen, with their times.
    std::map<QString, std::int64_t> m_young;
    QSet<QString> m_folders;
    QSet<QString> m_resolved;
};

} // namespace tensorscope::remote
