#pragma once

#include "model/curves/ChartSpec.h"
#include "model/spec/Workspace.h"

// Which runs and tags a chart draws, and in which colours, for the window and for the command line.
namespace tensorscope {

struct ShownRun : RunEntry {
    /// Its place in the palette.
    int color = 0;

    bool operator==(const ShownRun& other) const
    {
        return run == other.run && address == other.address && label == other.label && color == other.color;
    }
};

using ShownRuns = std::vector<ShownRun>;

/// Those that have logged anything, are not hidden, and fit the filter.
ShownRuns shownRuns(const Snapshot& snapshot, const Workspace& workspace, const QString& filter = {});
/// The same with the hidden ones.
ShownRuns listedRuns(const Snapshot& snapshot, const Workspace& workspace, const QString& filter = {});
/// Those that the spec names. Throws for a pattern that fits none.
ShownRuns shownRuns(const Snapshot& snapshot, const ChartSpec& spec);
/// All runs with logs, in the colours that a fresh window gives them: what a command draws unless told.
ShownRuns runsInOrder(const Snapshot& snapshot);
/// Sets the spec's runs and colours, as briefly as will do, so that of `inOrder` it draws what `runs` do.
void nameRuns(ChartSpec& spec, const ShownRuns& inOrder, const ShownRuns& runs);

/// Null unless the run has logged the tag as that kind.
std::shared_ptr<const LoggedSeries> findLogged(const Run& run, const QString& tag, SeriesKind kind);
/// Ascending and distinct. None for a scalar.
std::vector<Step> loggedSteps(const ShownRuns& runs, const QString& tag, SeriesKind kind);
/// The tag in the run by which a chart of several counts its steps: the selected one, else the first that has
/// it.
TensorAddress leadingTag(const ShownRuns& runs, const QString& tag, const RunAddress& selected);
QStringList scalarTags(const ShownRuns& runs);

/// Replaces the spec's tag patterns with the tags that they mean, and gives the kind of those. A pattern that
/// is a tag means that tag alone. Throws for an unknown tag, and for tags that cannot share a figure.
SeriesKind resolveTags(ChartSpec& spec, const ShownRuns& runs);

} // namespace tensorscope
