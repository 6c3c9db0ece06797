#pragma once

#include "model/run/Run.h"

// Finds a moment of a run's curves among its checkpoints.
namespace tensorscope {

/// Whether a curve's steps can be held against those of the run's checkpoints.
bool countsAlike(const Series& curve, const Run& saver);

/// What to add to the steps of a curve that counts alike. Keras logs epochs from 0, but numbers the
/// checkpoints of the same epochs from 1.
Step numberingOffset(const QString& tag, const Series& curve, const Run& saver);

/// A step of the curve `tag`, as the checkpoints count it. Epochs and iterations are told against each other
/// by the time of day, through another curve of the same log. Nothing if there is none.
std::optional<Step> stepAmongCheckpoints(const Log& log, const QString& tag, Step step, const Run& saver);

/// Told by the time of day, if the log has curves of both units.
std::optional<double> iterationsPerEpoch(const Log& log);

/// The checkpoints on either side of `step`: the last before it, and the first at or after it.
std::optional<std::pair<Step, Step>> stepsAround(const Part& part, Step step);
/// Those of the main part.
std::optional<std::pair<Step, Step>> stepsAround(const Run& run, Step step);

} // namespace tensorscope
