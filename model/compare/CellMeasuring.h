#pragma once

#include "model/compare/DriftCells.h"
#include "model/compare/DriftMeasure.h"
#include "model/run/Run.h"

#include <span>

namespace tensorscope {

/// The measures that one pass over a checkpoint gives together with this one.
std::vector<DriftMeasure> measuresOfPass(DriftMeasure measure);

/// A dumped array is no weight, though its file does not say so.
Role roleIn(Part::Kind kind, Role role);

/// What one pass reads.
struct CellSources {
    DriftMeasure measure;
    Part::Kind kind;
    CatalogPointer catalog;
    /// For a change, the checkpoint before. For Adam's update, the trainer's files of the same step.
    std::vector<CatalogPointer> others;
};

struct MeasuredCells {
    /// Indexes into the catalog's tensors.
    std::span<const std::size_t> positions;
    /// For each of those, a cell for each of the pass's measures.
    std::vector<std::vector<DriftCell>> cells;
    std::vector<Error> problems;
};

/// Hands the cells to `measured` in batches, each a fraction of a second's work. A tensor that cannot be read
/// gets missing cells and a problem, but Error::Kind::Changed is thrown.
void measureCells(const CellSources& sources, std::span<const std::size_t> positions, const Task& task,
                  const std::function<void(const MeasuredCells&)>& measured);

} // namespace tensorscope
