#pragma once

#include "model/curves/Curve.h"
#include "model/curves/ShownRuns.h"

namespace tensorscope {

struct RunGroup {
    QString label;
    /// Indexes into the runs.
    std::vector<std::size_t> members;
};

/// Each key is the name of a hyperparameter, whose values part the runs; a regular expression with brackets,
/// whose captures do; or a glob, which makes one group. Runs that agree under every key are a group, and a
/// run that no key applies to stays alone.
std::vector<RunGroup> groupRuns(const ShownRuns& runs, const QStringList& keys);
/// Whether the key applies to at least one run.
bool groupsAny(const ShownRuns& runs, const QString& key);
/// Throws for a key that applies to none, or is no regular expression although it looks like one.
void requireGroupKeys(const ShownRuns& runs, const QStringList& keys);

/// The members' mean and its band, at every step that any of them has. A member counts from its first step to
/// its last, with a straight line between its points, and wherever it is finite.
CurvePointer meanCurve(std::vector<CurvePointer> members, BandKind band, const Task& task = {});

} // namespace tensorscope
