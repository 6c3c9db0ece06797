#pragma once

#include "model/curves/ShownRuns.h"

namespace tensorscope {

/// The names of some runs' hyperparameters, in natural order.
struct Hparams {
    QStringList all;
    /// Those that not all the runs have alike.
    QStringList differing;
    /// Of those, the ones that the sweep varied: all but the paths and names that each run has for itself.
    QStringList swept;

    static Hparams of(const ShownRuns& runs, const Task& task = {});
    bool operator==(const Hparams&) const = default;
};

bool isSeed(const QString& hparam);
/// Whether all have the same value, or all lack it.
bool agreeOn(const ShownRuns& runs, const QString& hparam);

} // namespace tensorscope
