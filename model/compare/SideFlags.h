#pragma once

#include "model/compare/Side.h"
#include "model/spec/RawOptions.h"

namespace tensorscope {

/// One side of `diff`, as the flags that find it in a path.
struct SideFlags {
    QString run;
    std::optional<Step> step;
    QString part;
    QString scope;
    QString name;
    RawOptions raw;

    static SideFlags of(const Snapshot& snapshot, const Side& side);

    /// `--step-a` for the letter `a`; with no letter, `--step`, which is for both sides.
    Fields fields(const QString& letter);
    /// These, with the gaps filled from `shared`.
    SideFlags over(SideFlags shared) const;
    /// Throws if the source holds no such thing.
    Side sideIn(const SourcePointer& source, const Task& task) const;
};

/// Takes `C:step=300` into the third of them. Throws for a side or a flag that there is not.
void applySideSetting(std::vector<SideFlags>& sides, const QString& setting);

/// The paths and flags with which `diff` compares these sides.
QStringList sideArguments(const Snapshot& snapshot, const Side& a, const Side& b);
QStringList sideArguments(const Snapshot& snapshot, const std::vector<Side>& sides);

} // namespace tensorscope
