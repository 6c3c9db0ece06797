#pragma once

#include "readers/FolderCheckpoint.h"
#include "readers/folders/files/LogFile.h"

#include <chrono>

namespace tensorscope {

using Clock = std::chrono::steady_clock;

/// A file that is being watched, and what it has turned out to be. It holds no descriptor.
struct FoundFile {
    enum class Change {
        None,
        Grown, ///< It is the same log as before, with something new to read.
        Other,
    };

    Location location;
    bool isLink = false;
    bool isFoundInFolder = true;
    /// Set where it is no file, but a folder that is one checkpoint. Its stamp then stands for all of it.
    const FolderCheckpointFormat* folderFormat = nullptr;

    /// Nothing while it is not there.
    std::optional<FileStamp> stamp;
    Clock::time_point changedAt;

    /// Null if no format claims it.
    const Format* format = nullptr;
    /// Shared by the files of one checkpoint; the path itself for most.
    QString setName;
    std::shared_ptr<LogFile> log;
    /// As its format's `readHeader` gives it.
    Properties header;
    /// Those of a side file.
    std::shared_ptr<const Properties> settings;
    /// A table that Tensorscope wrote, which is no log.
    bool isExport = false;
    /// Why it cannot be read, where the user would expect that it can. If the system is at fault, the rest is
    /// as it was last seen.
    std::optional<Error> problem;

    const QString& path() const { return location.path(); }
    bool isLog(LogKind kind) const { return log && format->logKind == kind; }
    bool isSaved() const { return format && format->scan; }

    /// Tells later, on any thread, whether it is still as it is now.
    std::function<bool()> stampCheck() const;
    /// Looks at the file again. `hasNewNeighbours` has it told apart anew even if it is unchanged, as the
    /// files of a set are known by one another.
    Change update(bool hasNewNeighbours = false);

private:
    void identify();
    Change updateFolder();

    bool m_isIdentified = false;
    std::vector<Location> m_watched;
};

FoundFile foundFolderCheckpoint(const Location& folder, const FolderCheckpointFormat& format);

/// Updates the files that have changed since then, many at once if they keep it waiting. Gives the greatest
/// change.
FoundFile::Change updateFiles(std::vector<FoundFile>& files, bool hasNewNeighbours = false,
                              Clock::time_point changedSince = {}, const Task& task = {});

} // namespace tensorscope
