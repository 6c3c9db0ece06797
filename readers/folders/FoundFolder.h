#pragma once

#include "model/run/Source.h"
#include "readers/folders/DataSets.h"
#include "readers/folders/FoundFile.h"

namespace tensorscope {

/// A folder that is being watched, and what it holds.
struct FoundFolder {
    QString path;
    /// From the opened folder; `.` for that itself.
    QString name;
    DataHint dataHint = DataHint::None;
    /// Whether `files` has those that may be samples too. Only the folders around it can tell.
    bool includesSamples = false;

    /// Those that may be worth reading, in natural order.
    std::vector<FoundFile> files;
    FolderEntries subfolders;
    SampleCount samples;
    std::vector<PassedOver> passedOver;
    /// Why all of it is passed over.
    QString reasonToPass;
    /// Why it cannot be listed, or not to its end. What it was known to hold stays.
    std::optional<Error> problem;

    std::optional<FileStamp> stamp;
    Clock::time_point changedAt;
    Clock::time_point listAgainAt;

    /// Lists it again if it may have changed. Gives whether anything that matters has come or gone.
    bool update();
    bool holdsRun() const;

private:
    bool listAgain();
};

} // namespace tensorscope
