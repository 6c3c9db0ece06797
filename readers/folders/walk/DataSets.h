#pragma once

#include "readers/containers/io/Location.h"

// Tells the samples of a data set from what a training wrote. It goes by families of like-named files, never
// by a folder as a whole, so a log or a checkpoint among any number of samples is found. docs/folders.md has
// the rule.
namespace tensorscope {

/// Whether a file or folder is named as a log, a checkpoint or a capture is.
bool namesRunFile(const QString& name);

/// What names say of some files being data.
enum class DataHint { None, Likely, Certain };

/// For a folder of that name in one with that hint.
DataHint dataHintOf(const QString& folderName, DataHint around);

/// Of one folder.
struct SampleCount {
    /// Arrays and tables that would be read, were they not part of a data set. `hinted` have a DataHint.
    std::int64_t plain = 0;
    std::int64_t hinted = 0;
    /// Pictures and sounds, which are never read.
    std::int64_t media = 0;
    /// Some other file in it is named as a run's are.
    bool hasRunFiles = false;

    /// How far they go towards a data set, which they make up at 1. `isInRun` raises the bar.
    double share(DataHint hint, bool isInRun) const;
    bool operator==(const SampleCount&) const = default;
};

/// Removes what may be samples from a folder's files, and counts it. It looks into a few of them that may be
/// logs.
SampleCount removeSamples(const Location& folder, DataHint hint, FolderEntries& files);

/// Those of a folder's subfolders that are so many and so alike in name that a few can speak for all, as the
/// classes of a data set are. Empty where there are none.
FolderEntries likeNamedFolders(const FolderEntries& subfolders);

} // namespace tensorscope
