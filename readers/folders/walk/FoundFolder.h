#pragma once

#include "model/run/Source.h"
#include "readers/folders/files/FoundFile.h"
#include "readers/folders/walk/DataSets.h"

namespace tensorscope {

/// A folder that is being watched, and what it holds.
struct FoundFolder {
    Location location;
    /// From the opened folder; `.` for that itself.
    QString name;
    DataHint dataHint = DataHint::None;
    /// Whether `files` has those that may be samples too. Only the folders around it can tell.
    bool includesSamples = false;

    /// Those that may be worth reading, in natural order. If the folder is one checkpoint, that comes last,
    /// in place of all that it owns.
    std::vector<FoundFile> files;
    FolderEntries subfolders;
    /// Those of them that were entered.
    std::vector<const FoundFolder*> children;
    /// Null for the opened folder.
    const FoundFolder* parent = nullptr;
    /// The files that are not worth opening by their names, apart from media. One may mark a program's
    /// folder.
    QStringList otherNames;
    SampleCount samples;
    std::vector<PassedOver> passedOver;
    /// Why all of it is passed over.
    QString reasonToPass;
    /// Why it cannot be listed, or not to its end. What it was known to hold stays.
    std::optional<Error> problem;

    /// How many of its entries are those of the checkpoint that it is.
    std::int64_t checkpointEntries = 0;
    std::optional<FileStamp> stamp;
    Clock::time_point changedAt;
    Clock::time_point listAgainAt;

    /// Lists it again if it may have changed. Gives whether anything that matters has come or gone.
    bool update();
    bool holdsRun() const;
    /// Null unless it is among `files`.
    const FoundFile* findFile(const QString& fileName) const;
    /// Null unless it is among `children`.
    const FoundFolder* findChild(const QString& folderName) const;
    std::vector<const FoundFile*> logs(LogKind kind) const;
    /// Whether a file or folder of that name is in it, a hidden one too. It asks the system nothing.
    bool contains(const QString& entryName) const;

private:
    bool listAgain();
};

} // namespace tensorscope
