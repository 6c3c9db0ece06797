#pragma once

#include "readers/folders/layouts/FolderFormat.h"

namespace tensorscope {

using LogPointer = std::shared_ptr<LogFile>;

inline bool isTrackersLog(const LogPointer& log)
{
    return log->format().logKind == LogKind::Tracker || log->format().logKind == LogKind::Database;
}

/// What one run is made of.
struct RunPlan {
    QString folder;
    /// The names of other folders whose logs it has.
    QStringList joinedFolders;
    std::vector<LogPointer> logs;
    /// Those of them that add only the tags that the others lack.
    std::vector<LogPointer> summaries;
    EventSpelling spelling;
    /// As a ClaimedRun's.
    QString trackerId;
    /// What a tracker has logged of it, in the order of its starts.
    std::vector<std::shared_ptr<const Log>> tracked;
    /// Its logs lay among those of other runs, and their names say whose they are.
    bool isNamedByLogs = false;
    std::vector<Part> parts;
    /// Those that a folder format gives, which win over all others.
    Properties hparams;
    /// Those of its side files; the earlier win.
    std::vector<std::shared_ptr<const Properties>> settings;
    QStringList curveRuns;
};

using RunPlans = std::map<QString, RunPlan, NaturalOrder>;

} // namespace tensorscope
