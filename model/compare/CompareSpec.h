#pragma once

#include "model/compare/Comparison.h"
#include "model/compare/DriftMeasure.h"
#include "model/spec/Workspace.h"

namespace tensorscope {

/// The columns of the comparison's table.
enum class CompareColumn { Name, Status, Shapes, Change, Unusualness, MaxAbs, Cosine, NewNans };

/// What the user has chosen on the Compare page.
struct CompareSpec {
    static constexpr auto key = "compare";

    enum class View { Tensors, Drift, Density, Outputs, Distances };
    enum class Detail { SideBySide, Flip, Histograms };
    enum class SliceAxis { X, Y, Z };

    /// A side that is not set is picked from what is open; one with no step follows the cursor.
    Side a;
    Side b;
    /// C, D and so on, which only the distances show.
    std::vector<Side> more;
    CompareRules rules;
    /// The pair that is drawn; the most prominent one if empty.
    QString tensor;
    /// A NumPy index into the tensor that is drawn for all sides.
    QString slice;
    /// Three or more NeRFs show a slice of their density in place of that tensor.
    bool showsDensity = false;
    bool ranksUnusual = false;
    Detail detail = Detail::SideBySide;
    /// Which side a flipped view has up.
    bool showsB = false;
    /// What the slices of two NeRFs cut across.
    SliceAxis sliceAxis = SliceAxis::Z;

    View view = View::Tensors;
    QString filter;
    bool byScope = false;
    CompareColumn sortColumn = CompareColumn::Change;
    bool isSortReversed = false;

    DriftChoice map;
    /// The curve above the drift map; a loss if empty.
    QString tag;
    /// What the drift map is zoomed to.
    std::optional<Interval> stepRange;
    std::optional<Interval> rowRange;

    /// 0 is A.
    Side& sideAt(std::size_t index) { return index == 0 ? a : index == 1 ? b : more.at(index - 2); }

    Fields fields();
    /// Those that are flags of `diff`, and of `drift`.
    Fields diffFields();
    Fields driftFields();
};

/// `--rename` and `--transpose`
Fields pairingFields(PairingRules& rules);

/// The steps that a side takes as the cursor moves. A whole run goes by its main part, so that a side is
/// never only an optimizer's state or a dumped activation.
std::vector<Step> stepsToFollow(const Snapshot& snapshot, const Side& side);

/// What the workspace compares, with each side at a step that it has. Two sides of one run that both follow
/// the cursor are the checkpoints on either side of it. A side is unset if nothing open could be it.
Sides resolveSides(const Snapshot& snapshot, const Workspace& workspace);

/// A and B, and then the further sides that are still open.
std::vector<Side> resolveAllSides(const Snapshot& snapshot, const Workspace& workspace);

/// The spec without the further sides that are closed, and with A and B named even where they were defaults.
/// An edit of one side starts from it, so that the others stay what they are shown as.
CompareSpec specAsShown(const Snapshot& snapshot, const Workspace& workspace);

/// Turns to the Compare page, on those sides and that pair. If the cursor can give the sides' steps, it
/// is moved there and they follow it, so that the arrow keys go on to the next checkpoints.
void showComparison(Workspace& workspace, const Snapshot& snapshot, const Sides& sides, const QString& tensor,
                    bool ranksUnusual = false);

/// Whole runs, parts of runs that have several, and logged images and tensors.
struct SideChoice {
    QString label;
    TensorAddress address;

    bool operator==(const SideChoice&) const = default;
};
std::vector<SideChoice> sideChoices(const Snapshot& snapshot);

/// The run that the drift map shows: B's, or else A's, if it has checkpoints of several steps. For a measure
/// that needs no two, any with a checkpoint will do.
std::optional<RunAddress> driftRun(const Snapshot& snapshot, const Sides& sides, DriftMeasure measure);

enum class CompareSide { A, B };

/// Makes a run, a part or one tensor a side of the comparison, at a step or else following the cursor.
void setCompareSide(Workspace& workspace, CompareSide side, const TensorAddress& address,
                    std::optional<Step> step);
/// Turns to the distances, with one more side. Without one, it is something open that is not yet a side, or
/// else the step that is farthest from those of B's run that are. Throws past the limit, or if nothing is
/// left.
void addCompareSide(Workspace& workspace, const Snapshot& snapshot, std::optional<Side> side = {});
/// Turns to the Compare page, on the checkpoints either side of a step of one curve. Throws an
/// Error that says why, if there are none.
void explainChange(Workspace& workspace, const Snapshot& snapshot, const RunAddress& curves,
                   const QString& tag, Step step);

} // namespace tensorscope
