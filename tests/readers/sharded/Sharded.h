#pragma once

#include "readers/folders/layouts/FolderFormat.h"
#include "support/Reading.h"

#include <QDir>

#include <set>

namespace tensorscope::testing {

inline QString shardedCase(const QString& path)
{
    return fixture("cases/sharded/" + path);
}

/// The newest checkpoint of the one run.
inline Catalog newestCatalog(const Source& source)
{
    return *source.runs.at(0)->mainPart()->checkpoints.back().catalog();
}

inline Catalog folderCatalog(const QString& path)
{
    return newestCatalog(*readSource(sourceSpecFor(path)));
}

/// `0 1 2 …`
inline QString countingTo(int end)
{
    QStringList numbers;
    for (int number = 0; number < end; ++number)
        numbers << QString::number(number);
    return numbers.join(' ');
}

/// The local disk, which notes what it is asked for.
class NotingDisk : public FileSystem {
public:
    std::optional<FileStamp> status(const QString& path) const override
    {
        note(m_seen, path);
        return localDisk()->status(path);
    }

    void list(const QString& path, const std::function<void(FolderEntry)>& add) const override
    {
        note(m_seen, path);
        localDisk()->list(path, add);
    }

    std::shared_ptr<const OpenFile> open(const QString& path) const override
    {
        note(m_seen, path);
        note(m_opened, path);
        return localDisk()->open(path);
    }

    /// The files' names, since the last call.
    QString takeOpened() const { return take(m_opened); }
    QString takeSeen() const { return take(m_seen); }

private:
    void note(std::set<QString>& names, const QString& path) const
    {
        const std::scoped_lock lock(m_mutex);
        names.insert(fileNameOf(path));
    }

    static QString take(std::set<QString>& names)
    {
        const std::set<QString> taken = std::exchange(names, {});
        return QStringList(taken.begin(), taken.end()).join(' ');
    }

    mutable std::mutex m_mutex;
    mutable std::set<QString> m_seen;
    mutable std::set<QString> m_opened;
};

} // namespace tensorscope::testing
