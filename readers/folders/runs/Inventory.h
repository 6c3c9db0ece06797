#pragma once

#include "readers/folders/runs/RunPlan.h"
#include "readers/folders/walk/FolderTree.h"

#include <QSet>

namespace tensorscope {

/// What an opened path holds, as far as can be told without reading its logs.
struct Survey {
    RunPlans plans;
    std::optional<Error> failure;
    bool isUnrecognised = false;
    std::vector<Error> problems;
    std::vector<PassedOver> passedOver;
    /// Each holds runs of its own.
    std::vector<LogPointer> databases;
};

/// Sorts the files of an opened folder by what they are. Logs, problems and what is passed over go straight
/// into the survey; saved files wait in sets.
class Inventory {
public:
    /// The files of one checkpoint, and the folder that it counts as lying in.
    struct Set {
        QString folder;
        std::vector<const FoundFile*> members;
    };

    /// Where a folder format has put a set.
    struct ClaimedSet {
        /// A run; or if `isHome`, the folder whose run the general rules find.
        QString place;
        bool isHome = false;
        ClaimedCheckpoint checkpoint;
    };

    Inventory(Survey& survey, const std::vector<FolderFormat>& formats);

    void add(const FolderTree& tree);
    /// Gives a run the side files of a folder. A project has many, and only a run's own are worth a warning.
    void addSettings(const QString& folder, RunPlan& plan);
    /// Gives a run those of the nearest folder that hands any down.
    void addInheritedSettings(const QString& run, RunPlan& plan) const;

    const std::map<QString, Set>& sets() const { return m_sets; }
    /// By the name of the set. These are among sets() too.
    const std::map<QString, ClaimedSet>& claimedSets() const { return m_claimedSets; }

private:
    std::vector<FolderClaim> claimsOf(const FoundFolder& folder);
    /// Leaves in the claim only the files that it may have, and notes them.
    void accept(const FoundFolder& folder, FolderClaim& claim);
    void addRun(const FoundFolder& folder, const ClaimedRun& run);
    void addSummaries(const FoundFolder& folder, const FolderClaim& claim);
    void addFile(const FoundFolder& folder, const FoundFile& file);
    void addLog(const QString& run, const FoundFile& file);
    void addMember(const FoundFolder& folder, const FoundFile& file);

    void noteUnclaimed(const FoundFile& file);

    Survey& m_survey;
    const std::vector<FolderFormat>& m_formats;
    std::map<QString, Set> m_sets;
    std::map<QString, std::map<qsizetype, const FoundFile*>> m_sideFiles;
    std::map<QString, ClaimedSet> m_claimedSets;
    /// The paths of the files that a claim has named.
    QSet<QString> m_claimedFiles;
    /// By a folder's path, the run that its logs went to.
    QHash<QString, QString> m_runOfFolder;
    QHash<QString, std::shared_ptr<const Properties>> m_inheritedSettings;
    /// The folders in a subtree that a folder format owns.
    std::map<const FoundFolder*, const FolderFormat*> m_owners;
};

} // namespace tensorscope
