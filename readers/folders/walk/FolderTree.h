#pragma once

#include "readers/folders/walk/FoundFolder.h"

namespace tensorscope {

/// The folders and files under an opened folder, kept up to date by polling. Change notices would take a
/// watch for each run, and network mounts send none.
class FolderTree {
public:
    explicit FolderTree(Location root);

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

    Location m_root;
    std::map<QString, FoundFolder> m_known;
    std::vector<FoundFolder*> m_reached;
    std::vector<PassedOver> m_passedOver;
    Clock::time_point m_quietPolledAt;
    std::atomic<bool> m_needsWalk = true;
    std::atomic<bool> m_hasGrown = false;
    std::atomic<bool> m_hasChanged = false;
};

} // namespace tensorscope
