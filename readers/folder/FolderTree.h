#pragma once

#include "model/run/Source.h"
#include "readers/folder/FolderListing.h"
#include "readers/folder/FoundFile.h"

namespace tensorscope {

struct FoundFolder {
    QString path;
    /// From the opened folder; `.` for that itself.
    QString name;
    /// Those that may be worth reading, in natural order.
    std::vector<FoundFile> files;
    FolderListing subfolders;
    std::vector<PassedOver> passedOver;
    /// Why all of it is passed over.
    QString reasonToPass;
    /// Why it cannot be listed.
    std::optional<Error> problem;
    bool holdsOnlySamples = false;

    std::optional<FileStamp> stamp;
    Clock::time_point changedAt;
    Clock::time_point listAgainAt;
};

/// The folders and files under an opened folder, kept up to date by polling. Change notices would take a
/// watch for each run, and network mounts send none.
class FolderTree {
public:
    explicit FolderTree(QString root);

    /// Gives the greatest change since the last call that was not cancelled.
    FoundFile::Change update(const Task& task);

    /// Each folder once, however many links lead to it. The root comes first.
    const std::vector<FoundFolder*>& folders() const { return m_reached; }
    /// The folders that were not entered.
    const std::vector<PassedOver>& passedOver() const { return m_passedOver; }

private:
    class Walk;

    void poll(const std::vector<FoundFolder*>& folders, bool includesQuiet, const Task& task);
    void note(FoundFile::Change change);

    QString m_root;
    std::map<QString, FoundFolder> m_known;
    std::vector<FoundFolder*> m_reached;
    std::vector<PassedOver> m_passedOver;
    Clock::time_point m_quietPolledAt;
    std::atomic<bool> m_needsWalk = true;
    std::atomic<bool> m_hasGrown = false;
    std::atomic<bool> m_hasChanged = false;
};

} // namespace tensorscope
