#pragma once

#include "model/curves/ChartSpec.h"
#include "model/spec/Workspace.h"

// Which runs and tags a chart draws, and in which colours, for the window and for the command line.
namespace tensorscope {

struct ShownRun : RunEntry {
    /// See RunPalette.h. It is its group's, where runs are grouped.
    int color = 0;
    /// What `label` is unless the user has renamed the run.
    QString ownLabel = label;

    bool isRenamed() const { return label != ownLabel; }
    /// For the output of commands.
    const QString& shownName() const { return isRenamed() ? label : name; }

    bool operator==(const ShownRun& other) const
    {
        return run == other.run && address == other.address && label == other.label && color == other.color;
    }
};

using ShownRuns = std::vector<ShownRun>;

/// Those that have logged anything, with the names and colours that the workspace gives them.
ShownRuns allRuns(const Snapshot& snapshot, const Workspace& workspace);
/// Those of them that fit the filter and pass the condition, hidden or not.
ShownRuns listedRuns(ShownRuns all, const QString& filter, const QString& where);
ShownRuns withoutHidden(ShownRuns runs, const std::set<RunAddress>& hidden);
/// All three in turn, with the workspace's condition.
ShownRuns shownRuns(const Snapshot& snapshot, const Workspace& workspace, const QString& filter = {});
/// Those that the spec names. Throws for a pattern, a condition or a label that fits none.
ShownRuns shownRuns(const Snapshot& snapshot, const ChartSpec& spec);
/// All runs with logs, in the colours that a fresh window gives them: what a command draws unless told.
ShownRuns runsInOrder(const Snapshot& snapshot);
/// Sets the spec's runs, labels and colours, as briefly as will do, so that of `inOrder` it draws what `runs`
/// do.
void nameRuns(ChartSpec& spec, const ShownRuns& inOrder, const ShownRuns& runs);

/// Throws for a condition that names what none of the runs has, or that none passes.
void requireCondition(const ShownRuns& runs, const QString& where);

/// Null unless the run has logged the tag as that kind.
std::shared_ptr<const LoggedSeries> findLogged(const Run& run, const QString& tag, SeriesKind kind);
/// Ascending and distinct. None for a scalar.
std::vector<Step> loggedSteps(const ShownRuns& runs, const QString& tag, SeriesKind kind);
/// The tag in the run by which a chart of several counts its steps: the selected one, else the first that has
/// it.
TensorAddress leadingTag(const ShownRuns& runs, const QString& tag, const RunAddress& selected);
/// In natural order.
QStringList scalarTags(const ShownRuns& runs, const QStringList& derived = {});
/// Each pattern that is a name stands for itself; the others for all names that fit them. Throws if none
/// does.
QStringList namesMeant(const QString& what, const QStringList& patterns, const QStringList& known);

/// Replaces the spec's tag patterns with the tags that they mean, and gives the kind of those. A pattern that
/// is a tag means that tag alone. Throws for an unknown tag, and for tags that cannot share a figure.
SeriesKind resolveTags(ChartSpec& spec, const ShownRuns& runs);

} // namespace tensorscope
