#pragma once

#include "model/compare/Drift.h"

// "What changed here?": which tensors' change between two checkpoints is out of the ordinary.
namespace tensorscope {

struct Suspect {
    QString name;
    QString label;
    TensorAddress address;
    /// Its change over its usual change; infinite if it gained NaN or Inf.
    double unusualness = 0;

    bool operator==(const Suspect&) const = default;
};

/// `3.1×`, or the sign for infinity.
QString unusualnessText(double unusualness);

/// The tensors that changed in the interval ending at step `to`, the likeliest cause first. Where the run
/// has trainable tensors, only those are suspects: running means and moments merely follow them.
std::vector<Suspect> suspectsAt(const Drift& drift, Step to);

/// Once a NaN is in the gradients it reaches all weights in one step, and none is more suspect than another.
bool areAllBroken(const std::vector<Suspect>& suspects);

/// Whether the sides are neighbouring checkpoints of one run, so that its history says what is usual.
bool areNeighbours(const Snapshot& snapshot, const Side& a, const Side& b);

/// The whole comparison of two sides. `progressed` is given it now and then as it fills in. With
/// `ranksUnusual`, neighbours' pairs get their unusualness, which reads up to two more checkpoints on either
/// side.
Comparison compareSides(const Snapshot& snapshot, const Sides& sides, const CompareRules& rules,
                        bool ranksUnusual, const Task& task = {},
                        const std::function<void(const Comparison&)>& progressed = {});

} // namespace tensorscope
