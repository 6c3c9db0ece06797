#pragma once

#include "model/compare/Comparison.h"
#include "model/compare/DriftCache.h"

namespace tensorscope {

/// As `drift` spells it, and as people read it.
QString driftKindName(DriftCell::Kind kind, DriftMeasure measure);
QString driftKindText(DriftCell::Kind kind, DriftMeasure measure);

struct DriftRow {
    /// As `ls` lists it.
    QString name;
    QString label;
    TensorAddress address;
    Role role = Role::Trainable;
    DType dtype = DType::Float32;
    Shape shape;
    DriftRole use = DriftRole::Weights;
    /// The label's block, and the rest of it. A row that is in none has its module as its block.
    QString block;
    QString inner;
    /// How many tensors a folded row stands for; 0 for a tensor's own.
    std::size_t folded = 0;
    /// One for each of the drift's columns.
    DriftCells cells;

    /// The column whose cell stands for this one.
    std::size_t measuredColumn(std::size_t column) const { return column + cells[column].toMeasured; }
};

/// One measure of each tensor, over the checkpoints of a run.
struct Drift {
    RunAddress run;
    QString title;
    DriftMeasure measure = DriftMeasure::Change;
    std::vector<Step> steps;
    /// False for a lone file, whose one step is then 0.
    bool hasSteps = true;
    StepUnit unit = StepUnit::Iterations;
    std::vector<DriftRow> rows;
    /// The parts that have no place on this axis, as they count iterations where it counts epochs, or the
    /// reverse.
    QStringList unlikeParts;
    std::vector<Error> problems;

    /// A change has a column for each two neighbouring steps, which counts as that of the later one.
    bool isOfIntervals() const { return measure == DriftMeasure::Change; }
    std::size_t columns() const { return steps.size() - std::size_t(isOfIntervals()); }
    Step stepOf(std::size_t column) const { return steps[column + std::size_t(isOfIntervals())]; }
    /// The last one for no step.
    std::size_t columnAt(std::optional<Step> step) const;
};

struct DriftRequest {
    RunAddress run;
    bool hidesOptimizer = false;
    /// Only the checkpoints from the first step to the second; all for none.
    std::optional<std::pair<Step, Step>> steps;
    /// The part whose kind of steps make the axis; the main part for none.
    QString leadingPart;
    DriftMeasure measure = DriftMeasure::Change;
    /// Only rows that fit these two are read.
    DriftRole role = DriftRole::All;
    QString filter;
    /// Rows are in the model's order, and know their blocks. That may take making its graph.
    bool isArranged = false;

    static DriftRequest ofMap(const RunAddress& run, const DriftChoice& choice)
    {
        return {.run = run, .measure = choice.measure, .role = choice.role, .isArranged = true};
    }

    bool operator==(const DriftRequest&) const = default;
};

bool hasDrift(const Run& run);
/// Says which parts were left out, and why; empty if none were.
QString unlikePartsText(const Drift& drift);
/// Equal for two runs only if they have the same checkpoints, none of them rewritten.
std::vector<std::shared_ptr<const void>> filesOf(const Run& run);

/// A change needs a part with two checkpoints, and throws without one. `progressed` is given the drift so far
/// now and then.
Drift measureDrift(const Snapshot& snapshot, const DriftRequest& request, DriftCache& cache,
                   const Task& task = {}, const std::function<void(const Drift&)>& progressed = {});

} // namespace tensorscope
