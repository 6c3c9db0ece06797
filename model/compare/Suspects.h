#pragma once

#include "model/compare/Drift.h"

// "What changed here?": which tensors' change between two checkpoints is out of the ordinary.
namespace tensorscope {

struct Suspect {
    QString name;
    TensorAddress address;
    /// Its change over its usual change; infinite if it gained NaN or Inf.
    double unusualness = 0;
};

/// The tensors that changed in the interval ending at step `to`, the likeliest cause first. Where the run
/// has trainable tensors, only those are suspects: running means and moments merely follow them.
std::vector<Suspect> suspectsAt(const Drift& drift, Step to);

/// Whether the sides are neighbouring checkpoints of one run, so that its history says what is usual.
bool areNeighbours(const Snapshot& snapshot, const Side& a, const Side& b);

/// Gives the pairs their unusualness, which reads up to two more checkpoints on either side.
/// The sides must be neighbours.
void rankByUnusualness(Comparison& comparison, const Snapshot& snapshot, const RunAddress& run,
                       DriftCache& cache, const Task& task = {});

} // namespace tensorscope
