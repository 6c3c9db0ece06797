#pragma once

#include "model/compare/Comparison.h"
#include "model/compare/DriftCells.h"

namespace tensorscope {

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
    DriftCells cells;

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

/// Keeps what was listed in a file and measured between two for as long as they are unchanged, so that a
/// growing run costs one comparison for each new checkpoint, and no older one is scanned again. It holds no
/// catalog. One thread at a time may use it.
class DriftCache {
public:
    struct Listed {
        QString name;
        QString label;
        Role role = Role::Trainable;
        DType dtype = DType::Float32;
        Shape shape;

        bool operator==(const Listed&) const = default;
    };
    /// A catalog's tensors, in its order. Checkpoints that list the same share one.
    using Listing = std::shared_ptr<const std::vector<Listed>>;

    struct Contents {
        Listing tensors;
        std::vector<Error> problems;
    };
    struct Measures : Contents {
        /// One for each of `tensors`, which are the later checkpoint's.
        std::shared_ptr<const PackedCells> cells;
    };

    const Contents& contentsOf(const Checkpoint& checkpoint, const Task& task);
    const Measures& between(const Checkpoint& earlier, const Checkpoint& later, Part::Kind kind,
                            const Task& task);
    /// Drops what belongs to files that are no longer open.
    void prune();

private:
    struct Entry {
        Contents contents;
        std::weak_ptr<const void> earlier;
        Measures measures;
    };

    Listing listingOf(const Catalog& catalog);

    std::map<std::weak_ptr<const void>, Entry, std::owner_less<>> m_byFile;
    Listing::weak_type m_lastListing;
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
