#pragma once

#include "model/curves/ShownRuns.h"

namespace tensorscope {

struct RunGroup {
    QString label;
    /// Indexes into the runs.
    std::vector<std::size_t> members;
    /// False for a run that stays alone, and gives the label.
    bool isKeyed = false;
};

/// Each key is the name of a hyperparameter, whose values part the runs; a regular expression with brackets,
/// whose captures do; or a glob, which makes one group. Runs that agree under every key are a group, and a
/// run that no key applies to stays alone. Groups are in the order of their values, and those runs follow.
std::vector<RunGroup> groupRuns(const ShownRuns& runs, const QStringList& keys);
/// Whether the key applies to at least one run.
bool groupsAny(const ShownRuns& runs, const QString& key);
/// Throws for a key that applies to none, or is no regular expression although it looks like one.
void requireGroupKeys(const ShownRuns& runs, const QStringList& keys);

/// Gives each run the colour of its group: the one chosen for a member, or else the group's place.
void colorByGroups(ShownRuns& runs, QStringList keys, const std::map<RunAddress, int>& chosen = {});

} // namespace tensorscope
