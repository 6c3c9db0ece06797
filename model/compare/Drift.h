#pragma once

#include "model/compare/Comparison.h"

namespace tensorscope {

/// What happened to one tensor between two checkpoints.
struct DriftCell {
    enum class Kind {
        Missing, ///< It is not in both, cannot be read, or is not measured yet.
        Frozen, ///< No value changed.
        Moved,
        Reset, ///< It kept nothing of its direction, or was zeroed.
        Exploded, ///< Its norm grew tenfold, and is no longer small.
        Nonfinite, ///< It ends with NaN or Inf that it did not have, or with nothing else.
        Reshaped,
    };

    Kind kind = Kind::Missing;
    /// The earlier checkpoint: the one before, unless that lacks the part or cannot be read.
    Step from = 0;
    std::optional<double> relativeL2;
    std::int64_t nonfiniteBefore = 0;
    std::int64_t nonfiniteAfter = 0;
    /// A tensor that is saved less often than others has one measure for several columns, in the last of
    /// them. This many columns further on, for the missing cells before it.
    std::size_t toMeasured = 0;
};

/// As `drift` spells it, and as people read it.
QString driftKindName(DriftCell::Kind kind);
QString driftKindText(DriftCell::Kind kind);

struct DriftRow {
    /// As `ls` lists it.
    QString name;
    QString label;
    TensorAddress address;
    Role role = Role::Trainable;
    DType dtype = DType::Float32;
    Shape shape;
    /// Cell `i` ends at the drift's step `i + 1`.
    std::vector<DriftCell> cells;

    /// The column whose cell stands for this one.
    std::size_t measuredColumn(std::size_t column) const { return column + cells[column].toMeasured; }
};

/// Each tensor's change from one checkpoint of a run to the next.
struct Drift {
    RunAddress run;
    QString title;
    std::vector<Step> steps;
    StepUnit unit = StepUnit::Iterations;
    std::vector<DriftRow> rows;
    /// The parts that have no place on this axis, as they count iterations where it counts epochs, or the
    /// reverse.
    QStringList unlikeParts;
    std::vector<Error> problems;
};

/// Keeps what was measured between two files for as long as both are unchanged, so that a growing run
/// costs one comparison for each new checkpoint. One thread at a time may use it.
class DriftCache {
public:
    struct Measures {
        /// By the tensor's name in its catalog, in the later catalog's order.
        std::vector<std::pair<QString, DriftCell>> cells;
        std::vector<Error> problems;
    };

    const Measures& between(const Checkpoint& earlier, const Checkpoint& later, Part::Kind kind,
                            const Task& task);
    /// Drops what belongs to files that are no longer open.
    void prune();

private:
    struct Entry {
        std::weak_ptr<const void> earlier;
        Measures measures;
    };

    std::map<std::weak_ptr<const void>, Entry, std::owner_less<>> m_byLater;
};

struct DriftRequest {
    RunAddress run;
    bool hidesOptimizer = false;
    /// Only the checkpoints from the first step to the second; all for none.
    std::optional<std::pair<Step, Step>> steps;
    /// The part whose kind of steps make the axis; the main part for none.
    QString leadingPart;

    bool operator==(const DriftRequest&) const = default;
};

bool hasDrift(const Run& run);
/// Says which parts were left out, and why; empty if none were.
QString unlikePartsText(const Drift& drift);
/// Equal for two runs only if they have the same checkpoints, none of them rewritten.
std::vector<std::shared_ptr<const void>> filesOf(const Run& run);

/// Throws if the run has no part with two checkpoints. `progressed` is given the drift so far now and then.
Drift measureDrift(const Snapshot& snapshot, const DriftRequest& request, DriftCache& cache,
                   const Task& task = {}, const std::function<void(const Drift&)>& progressed = {});

} // namespace tensorscope
